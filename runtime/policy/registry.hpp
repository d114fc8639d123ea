// The live textures and views, their sizes, and the families that they form.
#pragma once

#include <utility>

#include "runtime/policy/family.hpp"

namespace renderscale::policy {

/// What a draw needs to know about a texture. It is kept small, so that many records fit in the processor's cache.
struct Record {
  /// The settledUntil of a native texture that no pass has written, as most are. The passing of frames can't change its
  /// scale.
  static constexpr uint64_t kForGood = UINT64_MAX;

  uint32_t generation = 0;  ///< odd while the texture lives
  FamilyIndex family = 0;
  /// Up to this revision the texture is "settled": it can be read as it is, with no look at its family.
  uint64_t settledUntil = 0;
  Resolution resolution;
};

uint64_t bytesAt(const TextureInfo& info, Extent host);
/// The bytes beyond those of the native size. It is 0 for a smaller size.
uint64_t addedBytesAt(const TextureInfo& info, Extent host);

class Registry {
public:
  [[nodiscard]] Record* find(TextureId id) {
    const bool lives =
        id.generation % 2 == 1 && id.index < recordCount_ && records_[id.index].generation == id.generation;
    return lives ? &records_[id.index] : nullptr;
  }
  [[nodiscard]] std::span<const Record> records() const { return {records_.data(), recordCount_}; }
  [[nodiscard]] Family* familyOf(TextureId id) {
    const Record* record = find(id);
    return record != nullptr ? &families_[record->family] : nullptr;
  }
  [[nodiscard]] TextureId idOf(uint32_t index) const { return {index, records_[index].generation}; }
  [[nodiscard]] const TextureInfo& info(uint32_t index) const { return details_[index].info; }
  [[nodiscard]] Extent hostSize(uint32_t index) const { return records_[index].resolution.host; }
  [[nodiscard]] uint32_t imageOf(uint32_t index) const { return details_[index].image; }
  [[nodiscard]] uint32_t level(uint32_t index) const { return details_[index].level; }
  [[nodiscard]] bool isView(uint32_t index) const { return imageOf(index) != index; }
  [[nodiscard]] Family& family(FamilyIndex index) { return families_[index]; }
  [[nodiscard]] std::span<Family> families() { return families_; }
  [[nodiscard]] uint64_t addedBytes() const { return addedBytes_; }
  [[nodiscard]] std::vector<TextureId> liveIds() const;
  [[nodiscard]] uint64_t& conversions(uint32_t image) { return details_[image].conversions; }

  TextureId addImage(const TextureInfo& info, Eligibility eligibility);
  TextureId addView(uint32_t parent, uint32_t level, const TextureInfo& info, Eligibility eligibility);
  /// Joins the families of these two textures. Where they differ, as in their overrides, the first one wins.
  void alias(uint32_t a, uint32_t b);
  /// Returns false if the two are not aliases.
  bool unalias(uint32_t a, uint32_t b);
  /// Splits up the families in which an alias has ended. This is put off until the next use, so that destroying many
  /// aliases takes linear time.
  void splitLoose() {
    for (; !loose_.empty(); loose_.pop_back()) split(loose_.back());
  }
  /// Returns false if the parent is the image itself or one of its views.
  bool makeView(uint32_t image, uint32_t parent, uint32_t level);
  void remove(uint32_t index);
  void resize(uint32_t image, Extent host);
  /// Whether the image has been written since this was last asked.
  bool takeWritten(uint32_t image) { return std::exchange(details_[image].written, false); }
  /// Copies the family's `written` flag to each image. They need their own, since they are not always converted
  /// together.
  void spreadWritten(FamilyIndex index);
  /// Makes the next read of each member look at the family.
  void unsettle(FamilyIndex index);
  /// Like unsettle(), and that look will also choose the family's scale again.
  void outdate(FamilyIndex index) {
    families_[index].outdated = true;
    unsettle(index);
  }
  void settleUntil(Record& record, uint64_t revision) {
    record.settledUntil = revision;
    families_[record.family].hasSettled = true;
  }

  /// Called for each texture that was settled for good and no longer is.
  std::function<void(uint32_t index)> onStirred;

private:
  struct Details {
    TextureInfo info;
    Eligibility eligibility = Eligibility::Never;
    uint32_t image = 0;     ///< the image that it is a view of, or its own index if it is not a view
    uint32_t level = 0;     ///< within that image
    bool written = true;    ///< written since its own last conversion, not counting Family::written
    uint32_t position = 0;  ///< its index among its family's images, or among its image's views
    std::vector<uint32_t> views{};
    uint64_t conversions = 0;
  };

  uint32_t add(FamilyIndex family, const Details& details);
  FamilyIndex addFamily();
  /// Merges two families. The result may have either index.
  void unite(FamilyIndex into, FamilyIndex from);
  void join(FamilyIndex family, uint32_t image);
  void count(uint32_t member, int change);
  [[nodiscard]] Alias aliasOf(uint32_t a, uint32_t b) const;
  void handAliasesOn(uint32_t from, uint32_t to);
  void loosen(FamilyIndex index);
  void split(FamilyIndex index);
  void enlist(std::vector<uint32_t>& list, uint32_t index);
  void delist(std::vector<uint32_t>& list, uint32_t index);
  void release(uint32_t index);
  void releaseStorage(uint32_t image);
  void updateView(uint32_t view);

  std::vector<Record> records_;
  uint32_t recordCount_ = 0;  ///< records_.size(), but quicker to read
  std::vector<Details> details_;
  std::vector<uint32_t> freeRecords_;
  std::vector<Family> families_;
  std::vector<FamilyIndex> freeFamilies_;
  std::vector<FamilyIndex> loose_;
  uint64_t addedBytes_ = 0;
};

}  // namespace renderscale::policy
