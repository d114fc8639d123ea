#include "runtime/policy/passes.hpp"

#include "runtime/policy/detail.hpp"

namespace renderscale::policy {

void Passes::listTargets(std::span<const Pass> draws) {
  nextTargets_.clear();
  std::span<const Attachment> last;
  for (const Pass& draw : draws) {
    if (std::ranges::equal(std::exchange(last, draw.attachments), draw.attachments)) continue;
    nextTargets_.insert(nextTargets_.end(), draw.attachments.begin(), draw.attachments.end());
  }
  if (std::exchange(attachments_, nextTargets_.size()) != nextTargets_.size()) forgetPlacement();
  nextTargets_.insert(nextTargets_.end(), reader_.stored.begin(), reader_.stored.end());
  if (nextTargets_ != targets_) forgetPlacement();
  std::swap(nextTargets_, targets_);
}

void Passes::findFamilies() {
  ++placement_;
  families_.clear();
  hasUnknownTarget_ = false;
  for (const bool readOnly : {false, true}) {
    writtenFamilies_ = families_.size();
    for (const Attachment& target : targets_) {
      if (target.readOnly != readOnly) continue;
      if (const Record* record = registry_.find(target.texture)) {
        if (std::exchange(registry_.family(record->family).placement, placement_) != placement_)
          families_.push_back(record->family);
      } else if (target.texture) {
        hasUnknownTarget_ = true;
      }
    }
  }
}

void Passes::noteDraws() {
  const Content content = needs_.blurSource ? Content::Blurred : Content::Drawn;
  for (const FamilyIndex index : std::span(families_).first(writtenFamilies_))
    (needs_.clears ? noteContent : noteDraw)(rules_, index, content);
  bool hasColor = false;
  bool hasDepth = false;
  for (const Attachment& target : std::span(targets_).first(attachments_)) {
    if (registry_.find(target.texture) == nullptr) continue;
    (registry_.info(target.texture.index).texels == Texels::DepthStencil ? hasDepth : hasColor) = true;
  }
  if (!hasColor || !hasDepth) return;
  for (const FamilyIndex index : families_) noteDetailSeen(rules_, registry_.family(index));
}

/// Whether the pass only blurs, into targets that are no larger than its source and whose detail nothing sees. At scale
/// 1 and below, a blur skips no texels and needs no help.
bool Passes::isUnseenBlur() {
  if (!needs_.blurSource || higherAxis(rules_.requested) <= 1) return false;
  return std::ranges::all_of(targets_, [&](const Attachment& target) {
    const Record* record = registry_.find(target.texture);
    if (record == nullptr) return true;
    const Extent size = record->resolution.native;
    return !target.readOnly && smaller(size, *needs_.blurSource) == size &&
           !registry_.family(record->family).detailSeen.active(rules_.now);
  });
}

void Passes::place() {
  needs_ = reader_.needs;
  noteDraws();
  Demand demand = hasUnknownTarget_ ? Demand::Native : needs_.demand;
  if (demand != Demand::Native && isUnseenBlur()) demand = Demand::Blur;
  // A kernel has no viewport, and addresses each image by that image's own scale, so its images need not agree.
  const Agreement agreement = needs_.isKernel ? Agreement() : agreementOf(registry_, targets_);
  rules_.place({families_, writtenFamilies_}, demand, {needs_.viewport, needs_.groups, agreement}, reader_.blame);

  // A pass can cover no more than its smallest attachment.
  std::optional<Resolution> smallest;
  for (size_t i = 0; i < targets_.size(); ++i) {
    const Record* record = registry_.find(targets_[i].texture);
    if (record == nullptr) continue;
    if (!targets_[i].readOnly) registry_.family(record->family).written = true;
    const auto [native, host] = record->resolution;
    if (!smallest) smallest = record->resolution;
    if (i < attachments_) smallest = {smaller(smallest->native, native), smaller(smallest->host, host)};
  }
  resolution_ = smallest.value_or(Resolution());
}

void Passes::decide(std::span<const Pass> draws) {
  rules_.begin();
  reader_.readReports(draws);
  listTargets(draws);
  const bool isStale = revision_ != rules_.revision;
  if (isStale) findFamilies();
  reader_.compareWithTargets(draws, placement_);
  if (isStale || reader_.needs != needs_) place();
  inputs_.serve(draws, reader_, placement_, resolution_);
}

void Passes::describe(const Pass& draw, Decision& decision) {
  inputs_.describe(draw, decision);
  decision.target = resolution_;
  decision.unlisted = rules_.options.strict ? reader_.countUnlisted(draw) : 0;
}

const Decision* Passes::repeatReads(const Pass& pass, Flags<Usage> usage) {
  const bool isRepeated = !usage.hasAny(kWrites | Usage::OnlyBlur) && inputs_.repeat(pass, usage, rules_.decision);
  return isRepeated ? &rules_.decision : nullptr;
}

const Decision& Passes::prepare(const Pass& pass) {
  const uint64_t before = rules_.revision;
  Decision& decision = rules_.decision;
  decide({&pass, 1});
  describe(pass, decision);
  revision_ = decision.revision = rules_.end();

  const bool isRoutine = needs_.demand == Demand::None && !needs_.isKernel && !needs_.clears && !needs_.blurSource &&
                         reader_.stored.empty() && !hasUnknownTarget_ && !rules_.options.strict;
  if (!isRoutine) return decision;
  rules_.routineRevision = before;
  viewport_ = pass.viewport;
  groups_ = pass.groups;
  exactViewport_ = pass.exactViewport;
  arrays_.assign(pass.arrays.begin(), pass.arrays.end());
  return decision;
}

std::span<const Decision> Passes::prepareAll(std::span<const Pass> draws) {
  if (draws.empty()) return {};
  decide(draws);
  decisions_.resize(std::max(decisions_.size(), draws.size()));
  for (size_t i = 0; i < draws.size(); ++i) describe(draws[i], decisions_[i]);
  decisions_[0].conversions = rules_.decision.conversions;
  // prepare() might decide one of these draws differently, so the caller must not reuse these decisions.
  rules_.hasSecondThoughts = true;
  const uint64_t revision = rules_.end();
  for (Decision& decision : std::span(decisions_).first(draws.size())) decision.revision = revision;
  return std::span(decisions_).first(draws.size());
}

}  // namespace renderscale::policy
