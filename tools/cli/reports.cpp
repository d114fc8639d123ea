#include "reports.hpp"

#include <nlohmann/json.hpp>

#include "report_json.hpp"

namespace renderscale::cli {
namespace {

constexpr int kOneLine = -1;

Json toJson(const Resource& resource) {
  return {{"name", resource.name},
          {"set", resource.origin ? Json(resource.origin->set) : Json()},
          {"binding", resource.origin ? Json(resource.origin->binding) : Json()},
          {"kind", name(resource.point)},
          {"index", resource.index ? Json(*resource.index) : Json()},
          {"space", resource.space}};
}

Json toJson(const Target& target) {
  Json resources = Json::array();
  for (const Resource& resource : target.resources) resources.push_back(toJson(resource));
  return {{"language", name(target.language)},
          {"version", target.version},
          {"entry_point", target.entryPoint},
          {"table", target.table ? toJson(*target.table) : Json()},
          {"resources", resources}};
}

template <class Enum>
Json byName(const std::map<Enum, size_t>& counts) {
  Json json = Json::object();
  for (const auto& [value, count] : counts) json[std::string(name(value))] = count;
  return json;
}

}  // namespace

std::string successReport(const Command& command, const Plan& plan, const Job& job, const Translation& translation,
                          const cemu::Fixed& fixed) {
  const auto accesses = command.verb == Verb::Inspect ? WithAccesses::Yes : WithAccesses::No;
  Json json = translation.report ? renderscale::toJson(*translation.report, accesses) : Json{{"format", kReportFormat}};
  json["target"] = translation.target ? toJson(*translation.target) : Json();
  if (!fixed.variables.empty()) json["fixed"] = {{"variables", fixed.variables}, {"presets", fixed.presets}};
  if (!plan.batch) return jsonText(json) + '\n';

  Json entry = {{"input", job.input}, {"output", job.output.empty() ? Json() : Json(job.output)}, {"error", nullptr}};
  json.erase("format");
  entry.update(json);
  return jsonText(entry, kOneLine);
}

std::string failureReport(const Job& job, const std::string& messages) {
  return jsonText({{"input", job.input}, {"output", nullptr}, {"error", messages}}, kOneLine);
}

std::string beforeBatchEntries() { return "{\"format\":" + std::to_string(kReportFormat) + ",\"files\":["; }

std::string afterBatchEntries(Verb verb, const Summary& summary) {
  Json counts = {
      {"files", summary.files}, {"changed", summary.changed}, {"failed", summary.failed}, {"skipped", summary.skipped}};
  if (summary.copied > 0) counts["copied"] = summary.copied;
  if (const Survey& survey = summary.survey; verb == Verb::Inspect) {
    counts.update({{"native", survey.native},
                   {"rewrites", byName(survey.rewrites)},
                   {"native_passes", byName(survey.nativePasses)},
                   {"native_textures", byName(survey.nativeTextures)}});
  }
  if (verb == Verb::Verify)
    counts.update({{"right", summary.right()}, {"mismatched", summary.mismatched}, {"unchecked", summary.unchecked}});
  return "\n],\"summary\":" + jsonText(counts, kOneLine) + "}\n";
}

}  // namespace renderscale::cli
