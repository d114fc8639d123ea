#include "patch/modules.hpp"

#include <algorithm>
#include <stdexcept>

namespace renderscale::test {
namespace {

constexpr std::string_view kResources = R"(
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba32f) uniform image2D target;
layout(binding = 2) uniform sampler2D other;
layout(binding = 3) uniform sampler2D sources[3];
layout(binding = 4) uniform texture2D separateSource;
layout(binding = 5) uniform sampler separateSampler;
layout(binding = 6, rgba32f) uniform readonly image2D storageSource;
layout(binding = 7) uniform Parameters { vec2 targetSize; vec2 sourceSize; int one; };
layout(binding = 8) uniform sampler2DArray layered;
layout(binding = 9) buffer Counters { uint counters[]; };
layout(binding = 10, rgba32f) uniform image2D stored;
)";

/// What surrounds a test's code in one stage.
struct Frame {
  std::string interface;
  std::string prologue;
  std::string epilogue;
};

Frame kernelFrame(const std::string& group, const std::string& epilogue) {
  return {"layout(" + group + ") in;", "ivec2 p = ivec2(gl_GlobalInvocationID.xy); vec4 color;", epilogue};
}

Frame frame(Stage stage) {
  const std::string outputs = "layout(location = 0) out vec2 uv; layout(location = 1) out vec4 carried;";
  const std::string input = "layout(location = 1) in vec4 received[];";
  const auto from = [](const std::string& color) { return "vec4 color = " + color + "; ivec2 p = ivec2(color.xy);"; };
  const std::string mesh = "#extension GL_EXT_mesh_shader : require\n";
  const std::string keep = "counters[0] = uint(color.x);";
  switch (stage) {
    case Stage::Vertex:
      return {outputs,
              "uv = 2 * vec2(gl_VertexIndex == 1, gl_VertexIndex == 2); gl_Position = vec4(2 * uv - 1, 0.25, 1);" +
                  from("vec4(3.1, 5.9, 0, 0) + 0.01 * gl_VertexIndex"),
              "carried = color;"};
    case Stage::TessControl:
      return {input + "layout(vertices = 3) out; layout(location = 1) out vec4 carried[];", from("received[0]"),
              "carried[gl_InvocationID] = color; gl_TessLevelInner[0] = 1; gl_TessLevelOuter[gl_InvocationID] = 1;"};
    case Stage::TessEvaluation:
      return {input + outputs + "layout(triangles) in;", from("received[0]"),
              "carried = color; gl_Position = vec4(4 * gl_TessCoord.xy - 1, 0, 1);"};
    case Stage::Geometry:
      return {input + outputs + "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;",
              from("received[0]"),
              "for (int i = 0; i < 3; ++i) { carried = color; gl_Position = gl_in[i].gl_Position; EmitVertex(); }"};
    case Stage::Fragment:
      return {
          "layout(location = 0) in vec2 uv; layout(location = 1) flat in vec4 carried;"
          "layout(location = 0) out vec4 color;",
          "ivec2 p = ivec2(gl_FragCoord.xy);", ""};
    case Stage::Compute: return kernelFrame(kGroupOf8x8, "imageStore(target, p, color);");
    case Stage::Task: return {mesh, from("vec4(gl_GlobalInvocationID, 0)"), keep};
    case Stage::Mesh:
      return {mesh + "layout(points, max_vertices = 1, max_primitives = 1) out;",
              from("vec4(gl_GlobalInvocationID, 0)"), keep};
    case Stage::RayGeneration:
    case Stage::Intersection:
    case Stage::AnyHit:
    case Stage::ClosestHit:
    case Stage::Miss:
    case Stage::Callable: return {"#extension GL_EXT_ray_tracing : require", from("vec4(gl_LaunchIDEXT, 0)"), keep};
  }
  return {};
}

Shader compileFramed(Stage stage, const Frame& around, const Code& code, const CompileOptions& options) {
  const std::string source = "#version 460\n" + around.interface + std::string(kResources) + code.declarations +
                             "\nvoid main() {\n" + around.prologue + '\n' + code.body + '\n' + around.epilogue + "\n}";
  return {stage, compile(stage, source, options)};
}

void requireValid(const Words& words, Rules rules, const std::string& which) {
  const std::string errors = validationErrors(words, rules);
  if (!errors.empty()) throw std::runtime_error(which + ": " + errors);
}

}  // namespace

Shader shader(Stage stage, const Code& code, CompileOptions options) {
  if (std::ranges::count(kUnrunStages, stage) > 0) options.minorVersion = std::max(options.minorVersion, 4U);
  return compileFramed(stage, frame(stage), code, options);
}

Shader kernel(const Code& code, const CompileOptions& options, const std::string& group) {
  return compileFramed(Stage::Compute, kernelFrame(group, ""), code, options);
}

Assembly Assembly::copy() {
  return Assembly(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %position %color
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %position BuiltIn FragCoord
    OpDecorate %color Location 0
    OpDecorate %source DescriptorSet 0
    OpDecorate %source Binding 0
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %float = OpTypeFloat 32
    %ivec2 = OpTypeVector %int 2
    %vec2 = OpTypeVector %float 2
    %vec4 = OpTypeVector %float 4
    %Image = OpTypeImage %float 2D 0 0 0 1 Unknown
    %Sampled = OpTypeSampledImage %Image
    %SampledPointer = OpTypePointer UniformConstant %Sampled
    %Input = OpTypePointer Input %vec4
    %Output = OpTypePointer Output %vec4
    %zero = OpConstant %int 0
    %one = OpConstant %int 1
    %source = OpVariable %SampledPointer UniformConstant
    %position = OpVariable %Input Input
    %color = OpVariable %Output Output
    %main = OpFunction %void None %Main
    %start = OpLabel
    %pixel = OpLoad %vec4 %position
    %xy = OpVectorShuffle %vec2 %pixel %pixel 0 1
    %p = OpConvertFToS %ivec2 %xy
    %sampled = OpLoad %Sampled %source
    %image = OpImage %Image %sampled
    %texel = OpImageFetch %vec4 %image %p Lod %zero
    OpStore %color %texel
    OpReturn
    OpFunctionEnd
  )");
}

size_t Assembly::find(std::string_view place) const {
  const size_t at = text_.find(place);
  if (at == std::string::npos) throw std::runtime_error("no '" + std::string(place) + "' in\n" + text_);
  return at;
}

Assembly& Assembly::replace(std::string_view old, std::string_view text) {
  text_.replace(find(old), old.size(), text);
  return *this;
}

Assembly& Assembly::insertBefore(std::string_view place, std::string_view lines) {
  text_.insert(find(place), std::string(lines) + '\n');
  return *this;
}

Assembly& Assembly::declare(std::string_view lines) {
  const size_t firstFunction = text_.rfind('\n', text_.find(" = OpFunction ")) + 1;
  text_.insert(firstFunction, std::string(lines) + '\n');
  return *this;
}

Output patchUnchecked(const Words& words, const Options& options) {
  Patcher patcher(options);
  const Result result = patcher.patch(words);
  if (!result) throw std::runtime_error("refused: " + result.error().message);
  return {{result->words.begin(), result->words.end()}, result->report};
}

Output patch(const Words& words, const Options& options, Rules rules) {
  requireValid(words, rules, "the test's input");
  Output output = patchUnchecked(words, options);
  requireValid(output.words, rules, "the patcher's output");
  return output;
}

Error refusal(const Words& words, const Options& options) {
  Patcher patcher(options);
  const Result result = patcher.patch(words);
  if (result) throw std::runtime_error("the patcher accepted the module");
  return result.error();
}

Texture texture(const Report& report, uint32_t binding) {
  const auto found = std::ranges::find_if(
      report.textures, [&](const Texture& candidate) { return candidate.set == 0 && candidate.binding == binding; });
  if (found == report.textures.end()) throw std::runtime_error("no texture at binding " + std::to_string(binding));
  return *found;
}

}  // namespace renderscale::test
