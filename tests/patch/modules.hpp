// The shaders that the patcher's tests start from, and patching them without running them.
#pragma once

#include <ostream>
#include <string>
#include <string_view>

#include <renderscale/patch.hpp>

#include "support/spirv.hpp"

namespace renderscale {

// GoogleTest finds these for its messages.
template <class Enum, class = decltype(name(Enum{}))>
std::ostream& operator<<(std::ostream& out, Enum value) {
  return out << name(value);
}
template <class Enum>
void PrintTo(Flags<Enum> flags, std::ostream* out) {
  for (const Enum value : flags) *out << value << ' ';
}

}  // namespace renderscale

namespace renderscale::test {

/// The bindings, in set 0, of the GLSL declarations in modules.cpp. Scene binds them all.
enum Resource : uint32_t {
  Source,
  Target,
  Other,
  Sources,
  SeparateSource,
  SeparateSampler,
  StorageSource,
  Parameters,
  Layered,
  Counters,
  Stored,
  FirstFreeBinding,
};

struct Code {
  std::string body;
  std::string declarations{};
};

inline const Code kCopy{"color = texelFetch(source, p, 0);"};

/// A shader whose body turns `ivec2 p` into `vec4 color`, which reaches the target from every stage that a Pass runs.
/// `p` is the pixel or the global id; in other stages it is (3, 5), cut from floats that differ by vertex.
Shader shader(Stage stage, const Code& code, CompileOptions options = {});
inline Shader fragment(const Code& code, const CompileOptions& options = {}) {
  return shader(Stage::Fragment, code, options);
}
inline constexpr const char* kGroupOf8x8 = "local_size_x = 8, local_size_y = 8";
/// A compute shader, with `p` as above, whose body does its own stores.
Shader kernel(const Code& code, const CompileOptions& options = {}, const std::string& group = kGroupOf8x8);

/// Stages that a Pass can't run, so that their shaders are only validated.
inline constexpr std::array kUnrunStages{Stage::Task,   Stage::Mesh,       Stage::RayGeneration, Stage::Intersection,
                                         Stage::AnyHit, Stage::ClosestHit, Stage::Miss,          Stage::Callable};
inline constexpr std::array kVertexStages{Stage::Vertex, Stage::TessControl, Stage::TessEvaluation, Stage::Geometry};

/// SPIR-V text, for shapes that glslang doesn't emit. An edit throws unless it finds its place.
class Assembly {
public:
  explicit Assembly(std::string text) : text_(std::move(text)) {}
  /// A fragment shader that copies `source` by gl_FragCoord.
  static Assembly copy();

  Assembly& replace(std::string_view old, std::string_view text);
  Assembly& insertBefore(std::string_view place, std::string_view lines);
  /// Adds types, constants, variables or whole functions.
  Assembly& declare(std::string_view lines);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] Words words() const { return assemble(text_); }
  [[nodiscard]] Shader fragment() const { return {Stage::Fragment, words()}; }

private:
  [[nodiscard]] size_t find(std::string_view place) const;

  std::string text_;
};

struct Output {
  Words words;
  Report report;
};
/// Throws if the patcher refuses the module.
Output patchUnchecked(const Words& words, const Options& options = {});
/// Also throws if the input or the output is invalid.
Output patch(const Words& words, const Options& options = {}, Rules rules = Rules::Vulkan);
/// Throws if the patcher accepts the module.
Error refusal(const Words& words, const Options& options = {});

/// The first texture at this binding of set 0. Throws if the report has none.
Texture texture(const Report& report, uint32_t binding);

/// Names the cases of a parameterized test after their `name`.
inline constexpr auto kCaseName = [](const auto& info) { return std::string(info.param.name); };

}  // namespace renderscale::test
