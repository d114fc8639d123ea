// One draw or dispatch as plain data: all that goes into it, and all that comes out.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/verify/interface.hpp"
#include "tools/verify/picture.hpp"

namespace renderscale::verify {

using Bytes = std::vector<std::byte>;
using Words = std::vector<uint32_t>;

/// The data of the image, the buffer or the sampler at one binding.
struct Contents {
  std::vector<Picture> levels{};  ///< of an image; a cube has them on each face
  Bytes bytes{};                  ///< of a buffer
  bool linear = false;            ///< of a sampler
  bool unnormalized = false;
};

/// A corner of the one triangle that covers the target.
struct Vertex {
  Texel position;
  Texel smooth;     ///< the value of every interpolated input
  Texel others;     ///< x feeds flat floats, y feeds integers, and zw feeds gl_PointCoord
  Texel fragCoord;  ///< gl_FragCoord in native pixels; see withFreeFragCoord()
};

struct Pass {
  Extent size;    ///< of the attachments
  Extent groups;  ///< of a kernel
  std::map<Place, Contents> contents;
  Bytes pushConstants;
  std::array<Vertex, 3> triangle{};
};

/// An attachment, a storage image or a storage buffer, after the pass.
struct Output {
  std::string name;
  Words bits;                 ///< as the device wrote them
  Picture picture{};          ///< those bits decoded; empty for a buffer
  Place place{};              ///< of a buffer
  bool isAttachment = false;  ///< colour or depth
  bool isWritten = true;      ///< whether the pass changed it at all

  [[nodiscard]] bool isBuffer() const { return picture.texels.empty(); }
};
using Outputs = std::vector<Output>;

}  // namespace renderscale::verify
