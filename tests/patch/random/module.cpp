// A grammar of GLSL. In a rule, `$x` stands for any rule for the symbol x.
#include "patch/random/module.hpp"

#include <algorithm>

namespace renderscale::test {
namespace {

constexpr const char* kDeclarations = R"(
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 11) uniform sampler2D unsized[];
layout(binding = 12) uniform sampler2DShadow shadow;
layout(binding = 13) uniform sampler2DMS samples;
layout(binding = 14) uniform sampler3D volume;
layout(binding = 15, rgba32f) uniform image2D images[2];
layout(binding = 16, r32ui) uniform uimage2DArray counts;
layout(binding = 17, rgba32f) uniform image2DMS storedSamples;
layout(binding = 18) buffer Lists { ivec2 first; mat2 turn; ivec2 rest[]; } lists[2];
layout(constant_id = 0) const int special = 3;
struct Place { ivec2 at; vec2 uv; };
layout(buffer_reference) buffer Reference { ivec2 at; };
layout(push_constant) uniform Pushed { Reference reference; vec2 origin; };
ivec2 global = ivec2(1);
uint registers[6];
ivec2 leaf(sampler2D given, ivec2 p, inout ivec2 a) { a += p; return ivec2(texelFetch(given, a, 0)); }
)";

constexpr const char* kLocals = R"(
precise vec2 x = vec2(p); mediump ivec2 b = p; Place place = Place(p, x); ivec2 list[3], sized[special];
)";

struct Rule {
  char symbol;
  std::string_view text;
  Flags<Stage> only{};  ///< empty for any stage
};

constexpr Flags<Stage> kWithIds{Stage::Compute, Stage::Task, Stage::Mesh};
constexpr Flags<Stage> kWithPoints{Stage::Vertex, Stage::TessEvaluation, Stage::Geometry};

// clang-format off
constexpr Rule kRules[] = {
    // Integers, floats and booleans.
    {'n', "one"}, {'n', "2"}, {'n', "-3"}, {'n', "special"}, {'n', "p.y"}, {'n', "$N.x"}, {'n', "$N[$j]"},
    {'n', "int(registers[$j])"}, {'n', "int(registers[1])"}, {'n', "int($f)"}, {'n', "floatBitsToInt($f)"},
    {'n', "int(gl_LocalInvocationIndex)", kWithIds}, {'n', "int(gl_GlobalInvocationID[$j])", kWithIds},
    {'f', "0.5"}, {'f', "-2.0"}, {'f', "x.y"}, {'f', "$F.x"}, {'f', "float($n)"}, {'f', "dot($F, $F)"},
    {'f', "uintBitsToFloat(registers[2])"}, {'f', "$C.w"}, {'f', "gl_FragCoord[$j]", Stage::Fragment},
    {'f', "gl_in[0].gl_PointSize", {Stage::TessControl, Stage::TessEvaluation, Stage::Geometry}},
    {'b', "one > 0"}, {'b', "$n < $n"}, {'b', "$f > $f"},
    // Indices, which must not be constants out of bounds.
    {'j', "0"}, {'j', "1"}, {'j', "one"}, {'j', "p.x"}, {'j', "one * $n"},
    // Pairs of integers.
    {'N', "p"}, {'N', "a"}, {'N', "b"}, {'N', "global"}, {'N', "place.at"}, {'N', "list[$j]"}, {'N', "sized[$j]"},
    {'N', "ivec2($n, $n)"}, {'N', "ivec2($F)"}, {'N', "ivec2(uvec2($F))"}, {'N', "$N.yx"}, {'N', "(-$N)"},
    {'N', "($N $o $N)"}, {'N', "($N $o $n)"}, {'N', "($n - $N)"}, {'N', "($b ? $N : $N)"}, {'N', "clamp($N, $n, $n)"},
    {'N', "mix($N, $N, bvec2($b, $b))"}, {'N', "ivec2($t($N) $o $t($N))"}, {'N', "ivec2($t($F))"},
    {'N', "ivec2(unpack16($n))"}, {'N', "CALL($S, $N, $a)"}, {'N', "textureSize($S, $n)"}, {'N', "imageSize($W)"},
    {'N', "textureSize(layered, 0).yz"}, {'N', "textureSize(samples)"}, {'N', "lists[$j].rest[$j]"}, {'N', "reference.at"},
    {'N', "ivec2(gl_WorkGroupID * gl_WorkGroupSize + gl_LocalInvocationID)", Stage::Compute},
    {'N', "ivec2(gl_NumWorkGroups)", kWithIds},
    {'o', "+"}, {'o', "-"}, {'o', "*"}, {'o', "/"}, {'o', "%"}, {'o', ">>"}, {'o', "<<"}, {'o', "&"}, {'o', "^"},
    {'t', "uvec2"}, {'t', "i8vec2"}, {'t', "i16vec2"}, {'t', "u16vec2"}, {'t', "i64vec2"}, {'t', "u64vec2"},
    // Pairs of floats.
    {'F', "x"}, {'F', "origin"}, {'F', "place.uv"}, {'F', "vec2($N)"}, {'F', "vec2($f, $f)"}, {'F', "$C.zw"},
    {'F', "($F $p $F)"}, {'F', "($F $p $f)"}, {'F', "$g($F)"}, {'F', "fma($F, $F, $F)"}, {'F', "mod($F, $f)"},
    {'F', "modf($F, x)"}, {'F', "frexp($F, a)"}, {'F', "(mat2($F, $F) * $F)"}, {'F', "($F * lists[0].turn)"},
    {'F', "vec2($g($u($F) $p $u($N)))"}, {'F', "uv", Stage::Fragment}, {'F', "gl_FragCoord.xy", Stage::Fragment},
    {'F', "dFdx($F)", Stage::Fragment}, {'F', "interpolateAtOffset(uv, $F)", Stage::Fragment},
    {'p', "+"}, {'p', "-"}, {'p', "*"}, {'p', "/"},
    {'g', "floor"}, {'g', "ceil"}, {'g', "round"}, {'g', "fract"}, {'g', "sign"}, {'g', "normalize"},
    {'u', "f16vec2"}, {'u', "dvec2"},
    // Colours.
    {'C', "color"}, {'C', "texelFetch($S, $N, 0)"}, {'C', "texelFetch($S, $N, $n)"}, {'C', "imageLoad(storageSource, $N)"},
    {'C', "texelFetchOffset(layered, ivec3($N, $n), $n, $k)"}, {'C', "texelFetch(samples, $N, $n)"},
    {'C', "texelFetch(separateSource, $N, 0)"}, {'C', "texelFetch(volume, ivec3($N, $n), 0)"}, {'C', "imageLoad($W, $N)"},
    {'C', "texture($S, $F)"}, {'C', "textureLod(sampler2D(separateSource, separateSampler), $F, $f)"},
    {'C', "textureOffset($S, $F, $k)"}, {'C', "textureOffset($S, $F, $k, $f)", Stage::Fragment},
    {'C', "textureLodOffset(layered, vec3($F, $f), $f, $k)"}, {'C', "textureGradOffset($S, $F, $F, $F, $k)"},
    {'C', "textureProjOffset($S, $C, $k)"}, {'C', "textureOffsetClampARB($S, $F, $k, $f)", Stage::Fragment},
    {'C', "vec4(textureOffset(shadow, vec3($F, $f), $k))"}, {'C', "textureGather($S, $F, 1)"},
    {'C', "(textureGatherOffset($S, $F, $N) * fract($f))"}, {'C', "(textureGather(shadow, $F, $f) * fract($f))"},
    {'C', "textureGatherOffsets($S, $F, ivec2[]($k, $k, $k, $k))"},
    {'k', "ivec2(1, -2)"}, {'k', "ivec2(0)"},
    // Sampled and storage images.
    {'S', "source"}, {'S', "given"}, {'S', "sources[$j]"}, {'S', "unsized[nonuniformEXT(p.x)]"},
    {'W', "target"}, {'W', "stored"}, {'W', "images[$j]"},
    // What can be assigned a pair of integers.
    {'a', "a"}, {'a', "b"}, {'a', "global"}, {'a', "place.at"}, {'a', "list[$j]"}, {'a', "sized[$j]"},
    // Statements.
    {'s', "a = p;"}, {'s', "$a = $N;"}, {'s', "$a[$j] += $n;"}, {'s', "x = $F;"}, {'s', "color += $C;"}, {'s', "color *= $C;"},
    {'s', "place = Place($N, $F);"}, {'s', "list = ivec2[]($N, $N, $N);"}, {'s', "registers[$j] = $n;"},
    {'s', "registers[2] = floatBitsToUint($f);"}, {'s', "imageStore($W, $N, $C);"}, {'s', "imageStore(target, p, $C);"},
    {'s', "imageStore(storedSamples, p, $n, $C);"}, {'s', "sparseTexelFetchARB($S, $N, $n, color);"},
    {'s', "sparseTextureGatherOffsetsARB($S, $F, ivec2[]($k, $k, $k, $k), color);"},
    {'s', "if ($b) { $s } else { $s }"}, {'s', "for (int i = 0; i < $n; ++i) { $s if ($b) break; $s }"},
    {'s', "do { $s } while ($b);"}, {'s', "switch ($n) { case 0: $s case 1: $s break; default: $s }"},
    {'s', "if ($b) { $s RETURN; }"}, {'s', "$e"}, {'s', "$h", Stage::Fragment},
    {'z', ""}, {'z', "$h", Stage::Fragment},
    {'z', "color += mix(texelFetch(source, ivec2(uv * 9), 0), texelFetch(source, ivec2(uv * 9) + 1, 0), fract(uv.x * 9));", Stage::Fragment},
    {'z', "gl_PointSize = $f; gl_PointSize *= $f;", kWithPoints},
    // Assumptions about the grid.
    {'h', "color.x += mod(gl_FragCoord.x + gl_FragCoord.y, 2) + sin($f) + gl_SamplePosition.x;"},
    {'h', "color.y += dFdxFine($f) * (0.5 - (int(gl_FragCoord.x) & 1));"}, {'h', "gl_FragDepth = fwidth($f);"},
    {'h', "color += texelFetch($S, ivec2(gl_FragCoord.xy + 0.25), 0) + texture(other, uv);"},
    // Effects that keep a pass from running freely at the host's size.
    {'e', "counters[$j] = $n;"}, {'e', "lists[$j].first = $N;"}, {'e', "atomicMax(counters[$j], $n);"},
    {'e', "imageAtomicAdd(counts, ivec3($N, 0), 1);"}, {'e', "reference.at = $N;"}, {'e', "barrier();", Stage::Compute},
    {'e', "if ($b) discard;", Stage::Fragment}};
// clang-format on

std::string expand(std::string_view text, Stage stage, int depth, Dice& dice) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '$') {
      result += text[at];
      continue;
    }
    const char symbol = text[++at];
    std::vector<std::string_view> choices;
    for (const Rule& rule : kRules) {
      const bool fits = rule.symbol == symbol && (rule.only.empty() || rule.only.has(stage));
      // A symbol's first rule is the way out when no other ends.
      if (fits && (depth > 0 || choices.empty() || rule.text.find('$') == std::string_view::npos)) {
        choices.push_back(rule.text);
      }
    }
    result += expand(dice.pick(choices), stage, depth - 1, dice);
  }
  return result;
}

}  // namespace

Words randomModule(Dice& dice) {
  const auto stage = dice.oneIn(3)   ? static_cast<Stage>(dice.below(static_cast<size_t>(Stage::Callable) + 1))
                     : dice.oneIn(2) ? Stage::Fragment
                                     : Stage::Compute;
  const auto grow = [&](std::string_view text) {
    return expand(text, stage, 3 + static_cast<int>(dice.below(2)), dice);
  };
  const CompileOptions options{.build = dice.pick(kBuilds), .minorVersion = dice.below(7)};
  Code code{"", kDeclarations};
  code.declarations += "#define CALL leaf\n#define RETURN return a\n";
  code.declarations += "ivec2 helper(sampler2D given, ivec2 p, inout ivec2 a) { vec4 color = vec4(0);";
  code.declarations += kLocals + grow("$s $s return $N; }\n");
  code.declarations += "#undef CALL\n#undef RETURN\n#define CALL helper\n#define RETURN return\n#define given other";
  code.body = kLocals + grow("ivec2 a = p; $s $s $s color += $C + vec4(helper($S, $N, $a), 0, 0); $z");
  const bool specializesSize = stage == Stage::Compute && dice.oneIn(2);
  const Shader made =
      specializesSize ? kernel(code, options, "local_size_x_id = 1, local_size_y = 4") : shader(stage, code, options);
  // glslang sometimes gets it wrong, as when a branch comes between a sampler and its use.
  return validationErrors(made.words).empty() ? made.words : randomModule(dice);
}

}  // namespace renderscale::test
