// Generated modules are written in assembly, because a GLSL compiler takes minutes over the largest.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <spirv-tools/libspirv.hpp>

#include "bench/modules.hpp"

namespace renderscale::bench {
namespace {

/// In each section, what is in braces is repeated once a step. # stands for the step, or outside them for the last one,
/// and @ for the one before.
struct Shape {
  std::string_view name;
  std::string_view decorations{};
  std::string_view globals{};
  std::string_view functions{};
  std::string_view body{};
};

constexpr std::array kShapes{
    // Arithmetic that no coordinate depends on.
    Shape{.name = "length", .body = "{%colour# = OpFMul %vec4 %colour@ %colour0\n} OpStore %out %colour#\n"},
    // One coordinate that depends on all of it.
    Shape{.name = "expression", .body = R"(
      { %p# = OpISub %ivec2 %ones %p@ }
      %colour = OpImageFetch %vec4 %image0 %p# Lod %zero
      OpStore %out %colour
    )"},
    Shape{.name = "fetches", .body = R"({
      %p# = OpIAdd %ivec2 %p@ %ones
      %colour# = OpImageFetch %vec4 %image0 %p# Lod %zero
      OpStore %out %colour#
    })"},
    // Each function calls the one before twice, so the number of paths doubles at each step.
    Shape{.name = "call_depth",
          .functions = R"({
      %fetch# = OpFunction %vec4 None %fetchType
      %texture# = OpFunctionParameter %texturePointer
      %at# = OpFunctionParameter %ivec2
      %entry# = OpLabel
      %next# = OpIAdd %ivec2 %at# %ones
      %first# = OpFunctionCall %vec4 %fetch@ %texture# %at#
      %second# = OpFunctionCall %vec4 %fetch@ %texture# %next#
      %sum# = OpFAdd %vec4 %first# %second#
      OpReturnValue %sum#
      OpFunctionEnd
    })",
          .body = R"(
      %colour = OpFunctionCall %vec4 %fetch# %source0 %p0
      OpStore %out %colour
    )"},
    Shape{.name = "descriptors",
          .decorations = "{OpDecorate %source# DescriptorSet 0\nOpDecorate %source# Binding #\n}",
          .globals = "{%source# = OpVariable %texturePointer UniformConstant\n}",
          .body = R"({
      %image# = OpLoad %image %source#
      %colour# = OpImageFetch %vec4 %image# %p0 Lod %zero
      OpStore %out %colour#
    })"},
    // A function fills an array and returns it, and each element is a coordinate.
    Shape{.name = "array_result",
          .globals = R"(
      %length = OpConstant %int #
      %array = OpTypeArray %ivec2 %length
      %arrayPointer = OpTypePointer Function %array
      %elementPointer = OpTypePointer Function %ivec2
      %fillType = OpTypeFunction %array %ivec2
      { %index# = OpConstant %int @ }
    )",
          .functions = R"(
      %fill = OpFunction %array None %fillType
      %given = OpFunctionParameter %ivec2
      %fillEntry = OpLabel
      %local = OpVariable %arrayPointer Function
      { %element# = OpAccessChain %elementPointer %local %index#
        OpStore %element# %given }
      %filled = OpLoad %array %local
      OpReturnValue %filled
      OpFunctionEnd
    )",
          .body = R"(
      %all = OpFunctionCall %array %fill %p0
      { %p# = OpCompositeExtract %ivec2 %all @
        %colour# = OpImageFetch %vec4 %image0 %p# Lod %zero }
    )"},
    // As a recompiler writes it: a few untyped registers that hold coordinates and colours in turn.
    Shape{.name = "registers", .body = R"({
      %bits# = OpLoad %float %r0
      %x# = OpBitcast %int %bits#
      %predicate# = OpSLessThan %bool %zero %x#
      OpSelectionMerge %merge# None
      OpBranchConditional %predicate# %then# %merge#
      %then# = OpLabel
      %moved# = OpIAdd %int %x# %one
      %movedBits# = OpBitcast %float %moved#
      OpStore %r0 %movedBits#
      OpStore %r1 %bits#
      OpBranch %merge#
      %merge# = OpLabel
      %otherBits# = OpLoad %float %r1
      %y# = OpBitcast %int %otherBits#
      %p# = OpCompositeConstruct %ivec2 %x# %y#
      %colour# = OpImageFetch %vec4 %image0 %p# Lod %zero
      %red# = OpCompositeExtract %float %colour# 0
      OpStore %r1 %red#
      OpStore %out %colour#
    })"},
};

constexpr std::string_view kPreamble = R"(
  OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint Fragment %main "main" %fragCoord %out
  OpExecutionMode %main OriginUpperLeft
  OpDecorate %fragCoord BuiltIn FragCoord
  OpDecorate %out Location 0
  OpDecorate %source0 DescriptorSet 0
  OpDecorate %source0 Binding 0
)";

constexpr std::string_view kGlobals = R"(
  %void = OpTypeVoid
  %bool = OpTypeBool
  %int = OpTypeInt 32 1
  %float = OpTypeFloat 32
  %ivec2 = OpTypeVector %int 2
  %vec2 = OpTypeVector %float 2
  %vec4 = OpTypeVector %float 4
  %image = OpTypeImage %float 2D 0 0 0 1 Unknown
  %texturePointer = OpTypePointer UniformConstant %image
  %inputPointer = OpTypePointer Input %vec4
  %outputPointer = OpTypePointer Output %vec4
  %registerPointer = OpTypePointer Private %float
  %mainType = OpTypeFunction %void
  %fetchType = OpTypeFunction %vec4 %texturePointer %ivec2
  %zero = OpConstant %int 0
  %one = OpConstant %int 1
  %ones = OpConstantComposite %ivec2 %one %one
  %fragCoord = OpVariable %inputPointer Input
  %out = OpVariable %outputPointer Output
  %r0 = OpVariable %registerPointer Private
  %r1 = OpVariable %registerPointer Private
  %source0 = OpVariable %texturePointer UniformConstant
)";

constexpr std::string_view kFirstFunction = R"(
  %fetch0 = OpFunction %vec4 None %fetchType
  %texture0 = OpFunctionParameter %texturePointer
  %at0 = OpFunctionParameter %ivec2
  %entry0 = OpLabel
  %loaded = OpLoad %image %texture0
  %texel = OpImageFetch %vec4 %loaded %at0 Lod %zero
  OpReturnValue %texel
  OpFunctionEnd
)";

constexpr std::string_view kMainOpening = R"(
  %main = OpFunction %void None %mainType
  %mainEntry = OpLabel
  %position = OpLoad %vec4 %fragCoord
  %xy = OpVectorShuffle %vec2 %position %position 0 1
  %p0 = OpConvertFToS %ivec2 %xy
  %x0 = OpCompositeExtract %int %p0 0
  %bits0 = OpBitcast %float %x0
  OpStore %r0 %bits0
  OpStore %r1 %bits0
  %image0 = OpLoad %image %source0
  %colour0 = OpFunctionCall %vec4 %fetch0 %source0 %p0
)";

std::string expand(std::string_view section, int lastStep) {
  std::string text;
  int step = lastStep;
  for (size_t at = 0, opening = 0; at < section.size(); ++at) {
    switch (section[at]) {
      case '#': text += std::to_string(step); break;
      case '@': text += std::to_string(step - 1); break;
      case '{':
        opening = at;
        step = 1;
        break;
      case '}':
        if (step == lastStep) break;
        at = opening;
        ++step;
        break;
      default: text += section[at];
    }
  }
  return text;
}

std::string assembly(const Shape& shape, int steps) {
  std::string text;
  text.append(kPreamble).append(expand(shape.decorations, steps));
  text.append(kGlobals).append(expand(shape.globals, steps));
  text.append(kFirstFunction).append(expand(shape.functions, steps));
  text.append(kMainOpening).append(expand(shape.body, steps));
  return text.append("OpReturn\nOpFunctionEnd\n");
}

}  // namespace

std::vector<std::string_view> growthShapes() {
  std::vector<std::string_view> names;
  for (const Shape& shape : kShapes) names.push_back(shape.name);
  return names;
}

Module generateModule(std::string_view shapeName, int steps) {
  const Shape& shape = *std::ranges::find(kShapes, shapeName, &Shape::name);
  Module module{std::string(shapeName) + "/" + std::to_string(steps), {}};

  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_0);
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    std::fprintf(stderr, "%s: error: %s\n", module.name.c_str(), message);
  });
  // The validator is too slow for the larger ones, which only repeat the same code.
  const bool validate = steps <= kGrowthSteps.front();
  if (!tools.Assemble(assembly(shape, steps), &module.words) || (validate && !tools.Validate(module.words))) {
    std::exit(EXIT_FAILURE);
  }
  return module;
}

}  // namespace renderscale::bench
