// The textures that must share one scale, and what the policy remembers about them.
#pragma once

#include <set>

#include "runtime/policy/bounds.hpp"

namespace renderscale::policy {

using FamilyIndex = uint32_t;

struct Why {
  Cause cause = Cause::NotDrawn;
  std::optional<Reason> shaderReason{};
  Blame blame{};
};

/// Keeps a family native.
struct Ban : Lease {
  Why why;
};

/// Keeps a family at the one scale that a pass which writes it can have.
struct Pin : Lease {
  Scale scale;
  Why why;  ///< of the shader or target that it comes from
};

/// What last wrote a family.
enum class Content : uint8_t {
  Given,    ///< the guest's own texels, which have no more detail than the native size holds
  Drawn,    ///< a pass that is no blur
  Blurred,  ///< a pass that writes nothing but a blur
};

/// Uploads or readbacks.
struct Traffic {
  Frame frame = 0;
  uint64_t texels = 0;  ///< in that frame
  Streak large;
};

/// Two images by their ids, the lower first.
using Alias = std::pair<uint64_t, uint64_t>;

/// All that a family has but its members, so also what its parts inherit.
struct History {
  Scale scale;
  Why why;
  std::optional<Scale> override;
  TextureId overridden;   ///< the image for which the host gave it
  bool outdated = false;  ///< the settings or the members have changed since the scale was chosen
  bool written = true;    ///< since the last conversion of any of its images
  bool lent = false;      ///< it has left its own scale for one pass or transfer
  Scale ownScale;         ///< while it is lent
  Cause ownCause = Cause::NotDrawn;
  std::pair<Frame, uint32_t> effectLoans;  ///< the last frame in which effects borrowed it, and how often

  Ban gpuBan;
  Ban cpuBan;  ///< apart, because an override outranks it
  Traffic uploads;
  Traffic readbacks;

  Content content = Content::Given;
  bool unread = false;  ///< since a pass last wrote it
  Lease detailSeen;
  Lease presented;
  Frame presentedSince = 0;
  Ban softBan;  ///< it is no reason to scale a pass, unless its detail is seen
  Frame softBanStart = 0;
  bool awaitsRedraw = false;  ///< it is too large to scale for a single draw
  Streak draws;

  Pin pin;
  Lease readInNativePass;  ///< while it lasts, the family is no reason to scale a pass
  TextureId partner;       ///< a picture that it has shared a pass with, itself or through other targets
  Lease withPartner;
  Limit limit;  ///< that of the passes which it was in

  Scale loggedScale;
  Flags<Cause> loggedCauses;  ///< at that scale

  /// Whether its own scale still has all that was drawn.
  [[nodiscard]] bool canReturn() const { return lent && !written; }
};

/// A texture, its views and its aliases.
struct Family : History {
  std::vector<uint32_t> images;  ///< the members that have storage, by TextureId::index
  std::set<Alias> aliases;
  uint32_t pictures = 0;    ///< members that were created as an image with Eligibility::Picture
  uint32_t ineligible = 0;  ///< members with Eligibility::Never
  bool hasSettled = false;  ///< some member has a Record::settledUntil
  bool isLoose = false;     ///< an alias has ended, so it may fall apart

  uint64_t placement = 0;  ///< the number of the last pass that had it as a target
  uint64_t plainUse = 0;   ///< the number of the last use that read it as it is
  uint64_t nativeUse = 0;  ///< and of the last that borrowed it at native size

  /// By any pass, even through a copy.
  [[nodiscard]] bool isUntouched() const { return placement == 0 && content == Content::Given; }
};

/// The families of one pass's targets, each once.
struct Targets {
  std::span<const FamilyIndex> all;
  size_t writtenCount = all.size();  ///< those come first

  [[nodiscard]] std::span<const FamilyIndex> written() const { return all.first(writtenCount); }
  [[nodiscard]] std::span<const FamilyIndex> readOnly() const { return all.subspan(writtenCount); }
};

}  // namespace renderscale::policy
