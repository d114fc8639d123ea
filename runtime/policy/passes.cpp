#include "runtime/policy/passes.hpp"

namespace renderscale::policy {
namespace {

constexpr Flags<Usage> kWrites{Usage::Write, Usage::Atomic};

Extent smaller(Extent a, Extent b) { return {std::min(a.width, b.width), std::min(a.height, b.height)}; }

}  // namespace

void Passes::banForShader(TextureId id, Reason reason) {
  if (Family* family = registry_.familyOf(id)) rules_.ban(family->gpuBan, Cause::Shader, reason);
}

void Passes::readTexture(const Pass& pass, const Texture& declared, const Bindings& bindings) {
  bindings.forEach(declared, [&](size_t index) {
    const TextureId id = pass.textures[index].texture;
    if (declared.reason) banForShader(id, *declared.reason);
    if (declared.usage.hasAny(kWrites)) stored_.push_back({id});
  });
}

/// Bans what the shaders can't scale, and lists the images that they write.
inline Passes::Needs Passes::readReports(const Pass& pass) {
  const Bindings bindings(pass.textures);
  Needs needs;
  stored_.clear();
  for (const Report* shader : pass.shaders) {
    if (shader->reason) needs.demand = Demand::Native;
    if (shader->reason == Reason::UnknownImage) {
      for (const BoundTexture& bound : pass.textures) banForShader(bound.texture, Reason::UnknownImage);
    }
    if (shader->dispatchReason && !pass.hasAttachments()) {
      needs.isKernel = true;
      if (shader->dispatch == Dispatch::Native) needs.demand = Demand::Native;
    }
    for (const Texture& declared : shader->textures) {
      if (declared.reason || declared.usage.hasAny(kWrites)) readTexture(pass, declared, bindings);
    }
  }
  if (needs.isKernel && needs.demand == Demand::None && !anyIsScaled(pass.textures))
    needs.demand = Demand::NativeInputs;
  return needs;
}

bool Passes::anyIsScaled(std::span<const BoundTexture> textures) const {
  return std::ranges::any_of(textures, [&](const BoundTexture& bound) {
    const Family* family = registry_.familyOf(bound.texture);
    return family != nullptr && rules_.isScaled(*family);
  });
}

inline bool Passes::isPlaced(const Pass& pass, Needs needs) const {
  const std::span targets(targets_);
  return rules_.revision == revision_ && needs == needs_ && pass.viewport == viewport_ && pass.groups == groups_ &&
         std::ranges::equal(pass.attachments, targets.first(attachments_)) &&
         std::ranges::equal(stored_, targets.subspan(attachments_));
}

void Passes::place(const Pass& pass, Needs needs) {
  ++placement_;
  needs_ = needs;
  viewport_ = pass.viewport;
  groups_ = pass.groups;
  attachments_ = pass.attachments.size();
  targets_.assign(pass.attachments.begin(), pass.attachments.end());
  targets_.insert(targets_.end(), stored_.begin(), stored_.end());

  families_.clear();
  for (const Attachment& target : targets_) {
    if (const Record* record = registry_.find(target.texture)) {
      if (std::exchange(registry_.family(record->family).placement, placement_) != placement_)
        families_.push_back(record->family);
    } else if (target.texture) {
      needs.demand = Demand::Native;
    }
  }
  // A kernel that writes several images finds the texels of each by its own scale.
  const Agreement agreement = needs.isKernel ? Agreement() : agreementOf(registry_, targets_);
  rules_.place(families_, needs.demand, {pass.viewport, pass.groups, agreement});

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

void Passes::settleInput(Record& record) {
  const Family& family = registry_.family(record.family);
  if (family.placement == placement_) return;  // it is a target too
  rules_.settle(record.family);
  // Most textures are plainly native, and no passing of time changes that.
  record.settledUntil = family.scale.isNative() && !family.override && !family.lent ? UINT64_MAX : rules_.revision;
}

const Decision& Passes::prepare(const Pass& pass) {
  rules_.begin();
  if (const Needs needs = readReports(pass); !isPlaced(pass, needs)) place(pass, needs);

  Decision& decision = rules_.decision;
  decision.textures.resize(pass.textures.size());
  auto resolution = decision.textures.begin();
  for (const BoundTexture& bound : pass.textures) {
    Record* record = registry_.find(bound.texture);
    if (record != nullptr && record->settledUntil < rules_.revision) settleInput(*record);
    *resolution++ = record != nullptr ? record->resolution : Resolution();
  }
  decision.target = resolution_;
  revision_ = decision.revision = rules_.revision;
  return decision;
}

}  // namespace renderscale::policy
