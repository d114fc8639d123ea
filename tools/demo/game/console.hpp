// The graphics API of an imagined console. Every size is native, and nothing here knows of scaling.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace renderscale::demo::console {

enum class Texture : uint32_t {};
enum class Program : uint32_t {};

struct Size {
  uint32_t width = 1;
  uint32_t height = 1;
};

enum class Format : uint8_t {
  Color,    ///< four bytes, which kernels can write
  Sprites,  ///< four bytes, read without a filter
  Hdr,      ///< four half floats
  Float,    ///< one float
  Depth,    ///< read by texelFetch
  Shadow,   ///< depth, read by comparison
};

using Spirv = std::span<const uint32_t>;

/// Depth is tested wherever there is a depth target.
struct DrawProgram {
  Spirv vertex{};
  Spirv fragment{};
  std::optional<Format> color{};
  std::optional<Format> depth{};
  bool adds = false;  ///< adds to the colour target, and writes no depth
  bool points = false;
};

/// Shaders find the inputs at bindings 0 and 1 of set 0, and the output at 2. Give those that they declare.
struct Bindings {
  std::optional<Texture> color{};
  std::optional<Texture> depth{};
  std::array<std::optional<Texture>, 2> inputs{};
  std::optional<Texture> output{};
};

inline constexpr uint32_t kMaxConstantBytes = 128;
/// Draws are lists of triangles or points.
inline constexpr uint32_t kQuadVertices = 6;

class Console {
public:
  virtual ~Console() = default;

  virtual Texture createTexture(std::string name, Size size, Format format) = 0;
  virtual Program createProgram(const DrawProgram& program) = 0;
  virtual Program createKernel(Spirv code) = 0;

  /// All of its texels, at most once for each texture, and within a frame.
  virtual void upload(Texture texture, std::span<const std::byte> texels) = 0;
  virtual void clearDepth(Texture texture) = 0;
  /// For the draws that follow, until the next call of any other kind.
  virtual void bind(Program program, const Bindings& bindings, std::span<const std::byte> constants) = 0;
  virtual void draw(uint32_t vertices, uint32_t firstInstance, uint32_t instances) = 0;
  virtual void dispatch(Program kernel, const Bindings& bindings, std::span<const std::byte> constants,
                        Size groups) = 0;
  virtual void show(Texture picture) = 0;

  // Each of these may be called once a frame. It answers for a few frames ago, and with nothing until then.

  /// Draws, and counts the pixels that pass.
  virtual std::optional<uint64_t> drawAndCount(uint32_t vertices) = 0;
  /// The texels of a Format::Float texture, valid until the frame ends.
  virtual std::span<const float> readBack(Texture texture) = 0;
};

}  // namespace renderscale::demo::console
