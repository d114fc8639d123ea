// The textures that must share one scale, and what the policy remembers about them.
#pragma once

#include "runtime/policy/bounds.hpp"

namespace renderscale::policy {

/// Keeps a family native.
struct Ban : Lease {
  Cause cause = Cause::Shader;
  std::optional<Reason> shaderReason;
};

/// A texture, its views and its aliases.
struct Family {
  std::vector<uint32_t> images;  ///< the members that have storage, by TextureId::index
  uint32_t pictures = 0;         ///< members that were created as an image with Eligibility::Picture
  uint32_t ineligible = 0;       ///< members with Eligibility::Never

  Scale scale;
  Cause cause = Cause::NotDrawn;
  std::optional<Scale> override;
  bool outdated = false;  ///< the settings or the members have changed since the scale was chosen
  bool written = true;    ///< since the last conversion of any of its images
  bool lent = false;      ///< it has left its own scale for one pass or transfer

  Ban gpuBan;
  Ban cpuBan;  ///< apart, because an override outranks it
  Frame lastUpload = 0;
  uint32_t uploadFrames = 0;  ///< in close succession

  Lease inNativePass;   ///< while it lasts, the family is no reason to scale a pass
  TextureId companion;  ///< a picture that it has shared a pass with
  Lease withCompanion;
  Limit limit;             ///< that of the passes which it was in
  uint64_t placement = 0;  ///< the number of the last pass that had it as a target
};

}  // namespace renderscale::policy
