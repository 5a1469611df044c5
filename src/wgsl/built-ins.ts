// The names that WGSL predeclares. A module-scope declaration of one replaces it in the whole module.

const WORDS =
  /* @__PURE__ */ `abs all any array arrayLength atan2 atomic bitcast bool ceil clamp countLeadingZeros countOneBits
  countTrailingZeros cross degrees determinant distance dot dot4I8Packed dot4U8Packed exp exp2 extractBits f16 f32
  faceForward firstLeadingBit firstTrailingBit floor fma fract frexp function i32 insertBits inverseSqrt ldexp length log
  log2 max min mix modf normalize pow private ptr quadBroadcast quantizeToF16 radians read read_write reflect refract
  reverseBits round sampler sampler_comparison saturate select sign smoothstep sqrt step storage transpose trunc u32
  uniform workgroup workgroupUniformLoad write`.split(/\s+/);

const FAMILIES = [
  /^(vec[234]|mat[234]x[234])[fhiu]?$/,
  /^a?(sin|cos|tan)h?$/,
  /^(dpd[xy]|fwidth)(Coarse|Fine)?$/,
  /^(un)?pack(2x16|4x[8IU])\w+$/,
  /^(storage|texture|workgroup)Barrier$/,
  /^atomic(Load|Store(Min|Max)?|Add|Sub|Max|Min|And|Or|Xor|Exchange|CompareExchangeWeak)$/,
  /^texture(Dimensions|Gather(Compare)?|Load|Num(Layers|Levels|Samples)|Store)$/,
  /^textureSample(BaseClampToEdge|Bias|Compare|CompareLevel|Grad|Level)?$/,
  /^texture_([123]d|cube|depth|external|multisampled|storage)/,
  /^(r|rg|rgb|rgba|bgra)\d\w*([su]norm|[su]int|float)$/,
  /^subgroup((Exclusive|Inclusive)?(Add|Mul)|All|And|Any|Ballot|Broadcast(First)?|Elect|Max|Min|Or|Xor)$/,
  /^(subgroupShuffle(Down|Up|Xor)?|quadSwap(Diagonal|X|Y))$/,
];

export function isBuiltIn(name: string): boolean {
  return WORDS.includes(name) || FAMILIES.some((family) => family.test(name));
}
