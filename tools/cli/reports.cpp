#include "reports.hpp"

#include <nlohmann/json.hpp>

#include "report_json.hpp"

namespace renderscale::cli {
namespace {

constexpr int kOneLine = -1;

}  // namespace

std::string successReport(const Command& command, const Plan& plan, const Job& job, const Report& report) {
  Json json = toJson(report, command.verb == Verb::Inspect ? WithAccesses::Yes : WithAccesses::No);
  if (!plan.batch) return jsonText(json) + '\n';

  Json entry = {{"input", job.input}, {"output", job.output.empty() ? Json() : Json(job.output)}, {"error", nullptr}};
  json.erase("format");
  entry.update(json);
  return jsonText(entry, kOneLine);
}

std::string failureReport(const Job& job, const std::string& messages) {
  return jsonText({{"input", job.input}, {"output", nullptr}, {"error", messages}}, kOneLine);
}

std::string beforeBatchEntry(size_t index) {
  return index == 0 ? "{\"format\":" + std::to_string(kReportFormat) + ",\"files\":[\n" : ",\n";
}

std::string afterBatchEntries(const Summary& summary) {
  const Json counts = {
      {"files", summary.files}, {"changed", summary.changed}, {"failed", summary.failed}, {"skipped", summary.skipped}};
  return "\n],\"summary\":" + jsonText(counts, kOneLine) + "}\n";
}

}  // namespace renderscale::cli
