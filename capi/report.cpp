#include "capi/report.hpp"

using namespace renderscale;
using namespace renderscale::capi;

static_assert(RENDERSCALE_TABLE_PUSH_CONSTANT == static_cast<int>(TableKind::PushConstant));

namespace {

/// Any number that fits is taken, since a report from a newer patcher may have reasons that we don't know.
bool isReasonOrNone(renderscale_reason reason) { return reason <= UINT8_MAX; }

/// A caller may pass 1 to keep a pass native without naming a reason. 1 is otherwise NotTwoDimensional, which only a
/// texture can have, so it becomes the strictest reason, UnknownImage.
std::optional<Reason> unwrapPassReason(renderscale_reason reason) {
  static_assert(wrapFromOne(Reason::NotTwoDimensional) == 1);
  return reason == 1 ? Reason::UnknownImage : unwrapFromOne<Reason>(reason);
}

}  // namespace

template <>
const char* capi::flaw(const renderscale_report_info& info) {
  if (!areAmong(kAllFeatures, info.features)) return "has an unknown feature";
  if (!isDispatch(info.dispatch)) return "has an unknown dispatch";
  if (!isReasonOrNone(info.dispatchReason) || !isReasonOrNone(info.reason)) return "has an unknown reason";
  if (info.table.kind > RENDERSCALE_TABLE_PUSH_CONSTANT) return "has an unknown kind of table";
  return nullptr;
}

template <>
const char* capi::flaw(const renderscale_report_texture& texture) {
  if (!areAmong(kAllUsages, texture.usage)) return "has an unknown usage";
  if (!isReasonOrNone(texture.reason)) return "has an unknown reason";
  return nullptr;
}

renderscale_result renderscale_report_get_info(const renderscale_report* report, renderscale_report_info* info) try {
  REQUIRE_VALID(report, info);
  const Report& from = *unwrap(report);
  const Table table = from.table.value_or(Table());
  fill(info, {.changed = from.changed,
              .features = from.features.bits(),
              .dispatch = static_cast<renderscale_dispatch>(from.dispatch),
              .dispatchReason = wrapFromOne(from.dispatchReason),
              .reason = wrapFromOne(from.reason),
              .table = {static_cast<renderscale_table_kind>(table.kind), table.set, table.binding, table.offset,
                        table.entries, table.stages},
              .textureCount = from.textures.size(),
              .accessCount = from.accesses.size(),
              .sets = from.sets});
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_report_get_texture(const renderscale_report* report, size_t index,
                                                  renderscale_report_texture* texture) try {
  REQUIRE_VALID(report, texture);
  REQUIRE(index < unwrap(report)->textures.size(), "index is past the last texture");
  const Texture& from = unwrap(report)->textures[index];
  fill(texture, {.name = from.name.c_str(),
                 .set = from.set,
                 .binding = from.binding,
                 .count = from.count,
                 .slot = from.slot.value_or(0),
                 .usage = from.usage.bits(),
                 .reason = wrapFromOne(from.reason)});
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_report_get_access(const renderscale_report* report, size_t index,
                                                 renderscale_report_access* access) try {
  REQUIRE_VALID(report, access);
  REQUIRE(index < unwrap(report)->accesses.size(), "index is past the last access");
  const Access& from = unwrap(report)->accesses[index];
  fill(access, {.usage = Flags(from.usage).bits(),
                .id = from.id,
                .offset = from.offset,
                .texture = from.texture.value_or(RENDERSCALE_SEVERAL_TEXTURES),
                .file = from.file.c_str(),
                .line = from.line,
                .phase = {from.phase[0].bits(), from.phase[1].bits()}});
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_report_copy(const renderscale_report* report, renderscale_report** copy) try {
  REQUIRE_VALID(report, copy);
  *copy = wrap(new Report(*unwrap(report)));
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_report_create(const renderscale_report_info* info, renderscale_report** report) try {
  REQUIRE_VALID(info, report);
  const auto& [kind, set, binding, offset, entries, stages] = info->table;
  const Table table{static_cast<TableKind>(kind), set, binding, offset, entries, orDefault(stages, Table::kAllStages)};
  *report = wrap(new Report{.changed = info->changed,
                            .features = Flags<Feature>::fromBits(info->features),
                            .dispatch = static_cast<Dispatch>(info->dispatch),
                            .dispatchReason = unwrapFromOne<Reason>(info->dispatchReason),
                            .reason = unwrapPassReason(info->reason),
                            .table = entries != 0 ? std::optional(table) : std::nullopt,
                            .sets = info->sets});
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_report_add_texture(renderscale_report* report,
                                                  const renderscale_report_texture* texture) try {
  REQUIRE_VALID(report, texture);
  unwrap(report)->textures.push_back({.name = orDefault(texture->name, ""),
                                      .set = texture->set,
                                      .binding = texture->binding,
                                      .count = texture->count,
                                      .slot = texture->slot != 0 ? std::optional(texture->slot) : std::nullopt,
                                      .usage = Flags<Usage>::fromBits(texture->usage),
                                      .reason = unwrapFromOne<Reason>(texture->reason)});
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

void renderscale_report_destroy(renderscale_report* report) { delete unwrap(report); }
