import twinmath from 'twinmath/vite';

export default { plugins: [twinmath()] };
