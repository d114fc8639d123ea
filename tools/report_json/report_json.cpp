#include "report_json.hpp"

#include <nlohmann/json.hpp>

namespace renderscale {
namespace {

template <class Enum>
Json names(Flags<Enum> flags) {
  Json list = Json::array();
  for (const Enum flag : flags) list.push_back(name(flag));
  return list;
}

template <class T>
Json valueIf(bool present, const T& value) {
  return present ? Json(value) : Json();
}

Json orNull(std::optional<uint32_t> number) { return number ? Json(*number) : Json(); }
Json orNull(std::optional<Reason> reason) { return reason ? Json(name(*reason)) : Json(); }

Json numbersOf(Flags<uint32_t> bits) {
  Json list = Json::array();
  for (const uint32_t number : bits) list.push_back(number);
  return list;
}

Json toJson(const Table& table) {
  const bool bound = table.kind != TableKind::PushConstant;
  return {{"kind", name(table.kind)}, {"set", valueIf(bound, table.set)}, {"binding", valueIf(bound, table.binding)},
          {"offset", table.offset},   {"entries", table.entries},         {"stages", table.stages}};
}

Json toJson(const Texture& texture) {
  return {{"name", texture.name},           {"set", texture.set},
          {"binding", texture.binding},     {"count", texture.count},
          {"slot", orNull(texture.slot)},   {"usage", names(texture.usage)},
          {"scalable", texture.scalable()}, {"reason", orNull(texture.reason)}};
}

Json toJson(const Access& access) {
  return {{"usage", name(access.usage)},
          {"id", valueIf(access.id != 0, access.id)},
          {"offset", access.offset},
          {"texture", orNull(access.texture)},
          {"file", valueIf(!access.file.empty(), access.file)},
          {"line", valueIf(access.line != 0, access.line)},
          {"traced", access.traced()},
          {"phase", {{"x", names(access.phase[0])}, {"y", names(access.phase[1])}}}};
}

template <class T>
Json toJson(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(toJson(item));
  return list;
}

}  // namespace

Json toJson(const Report& report, WithAccesses accesses) {
  Json json = {{"format", kReportFormat},
               {"changed", report.changed},
               {"features", names(report.features)},
               {"scalable", report.scalable()},
               {"reason", orNull(report.reason)},
               {"dispatch", name(report.dispatch)},
               {"dispatch_reason", orNull(report.dispatchReason)},
               {"table", report.table ? toJson(*report.table) : Json()},
               {"sets", numbersOf(Flags<uint32_t>::fromBits(report.sets))},
               {"textures", toJson(report.textures)}};
  if (accesses == WithAccesses::Yes) json["accesses"] = toJson(report.accesses);
  return json;
}

std::string jsonText(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string reportText(const Report& report, WithAccesses accesses) {
  return jsonText(toJson(report, accesses)) + '\n';
}

}  // namespace renderscale
