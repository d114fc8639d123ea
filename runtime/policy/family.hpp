// A family is a texture together with its views and aliases. They must share one scale, so the policy decides for
// families, and this file holds what it remembers about each. The top of rules.cpp explains how that is used.
#pragma once

#include <set>

#include "runtime/policy/bounds.hpp"

namespace renderscale::policy {

using FamilyIndex = uint32_t;

/// The explanation of a family's scale, as TextureState shows it.
struct Why {
  Cause cause = Cause::NotDrawn;
  std::optional<Reason> shaderReason{};
  Blame blame{};
};

/// A reason to keep a family native, and how long it lasts.
struct Ban : Lease {
  Why why;
};

/// Fixes a family's scale, because one of the passes that write it can have no other. The scale is either native or
/// that of an override.
struct Pin : Lease {
  Scale scale;
  Why why;  ///< the explanation of the shader or target that forced this scale
};

/// What last wrote a family.
enum class Content : uint8_t {
  Given,    ///< the guest's own texels, which have no more detail than the native size holds
  Drawn,    ///< a pass that is not just a blur
  Blurred,  ///< a pass that writes nothing but a blur
};

/// How much of a family has lately been uploaded, or read back.
struct Traffic {
  Frame frame = 0;
  uint64_t texels = 0;  ///< how many were touched in that frame
  Streak large;         ///< the frames in which that was a large share of the image
};

/// Two aliased images. Each id is packed into a number, and the lower number comes first.
using Alias = std::pair<uint64_t, uint64_t>;

/// Everything about a family except its members. When a family falls apart, each part starts with a copy of this.
struct History {
  Scale scale;
  Why why;
  std::optional<Scale> override;
  TextureId overridden;   ///< the image for which the caller gave the override
  bool outdated = false;  ///< the settings or the members have changed since the scale was chosen
  bool written = true;    ///< it has been written since the last conversion of any of its images
  bool lent = false;      ///< it has left its own scale for one pass or transfer that only reads it
  Scale ownScale;         ///< while it is lent, the scale that it will return to
  Cause ownCause = Cause::NotDrawn;
  std::pair<Frame, uint32_t> effectLoans;  ///< the last frame in which effects borrowed it, and how often they did

  Ban gpuBan;  ///< a shader or a copy needs it native
  Ban cpuBan;  ///< uploads or readbacks need it native; unlike gpuBan, this gives way to an override
  Traffic uploads;
  Traffic readbacks;

  Content content = Content::Given;
  bool unread = false;  ///< nothing has read it since a pass last wrote it
  Lease detailSeen;     ///< see detail.hpp
  Lease presented;      ///< it was lately presented, or copied to a texture that was
  Frame presentedSince = 0;
  /// While this lasts, the family doesn't ask for the scale, unless its detail is seen. Unlike the other bans, it still
  /// lets a pass scale the family for the sake of another target.
  Ban softBan;
  Frame softBanStart = 0;
  bool awaitsRedraw = false;  ///< it looks like an atlas, so it doesn't ask until it is drawn to steadily
  Streak draws;

  Pin pin;
  Lease readInNativePass;  ///< a native pass has lately borrowed it as an attachment, so it doesn't ask
  TextureId partner;       ///< a picture that it has shared a pass with, directly or through other targets
  Lease withPartner;
  Limit limit;  ///< the bounds on the scale of the passes that it was in

  Scale loggedScale;
  Flags<Cause> loggedCauses;  ///< the causes that have been logged at that scale

  /// Whether it is lent, and the image at its own scale is still up to date.
  [[nodiscard]] bool canReturn() const { return lent && !written; }
};

/// A texture, its views and its aliases.
struct Family : History {
  std::vector<uint32_t> images;  ///< the members that are not views, by TextureId::index
  std::set<Alias> aliases;
  uint32_t pictures = 0;    ///< how many members were created as an image with Eligibility::Picture
  uint32_t ineligible = 0;  ///< how many members have Eligibility::Never
  bool hasSettled = false;  ///< some member has a Record::settledUntil
  bool isLoose = false;     ///< an alias has ended, so the family may fall apart

  uint64_t placement = 0;  ///< the number of the last pass that had it as a target
  uint64_t plainUse = 0;   ///< the number of the last use that read it as it is
  uint64_t nativeUse = 0;  ///< the number of the last use that borrowed it at native size

  /// Whether no pass has written it, either directly or through a copy.
  [[nodiscard]] bool isUntouched() const { return placement == 0 && content == Content::Given; }
};

/// The families of one pass's targets, without repeats.
struct Targets {
  std::span<const FamilyIndex> all;
  size_t writtenCount = all.size();  ///< the written targets come first, then the read-only ones

  [[nodiscard]] std::span<const FamilyIndex> written() const { return all.first(writtenCount); }
  [[nodiscard]] std::span<const FamilyIndex> readOnly() const { return all.subspan(writtenCount); }
};

}  // namespace renderscale::policy
