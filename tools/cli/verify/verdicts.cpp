#include "verdicts.hpp"

#include <iomanip>
#include <set>
#include <sstream>

#include <nlohmann/json.hpp>

#include "../columns.hpp"
#include "report_json.hpp"

namespace renderscale::cli {
namespace {

using verify::Fault;
using verify::Obstacle;
using verify::Verdict;

std::string wordFor(const Verdict& verdict) {
  return verdict.mismatch ? "mismatch" : verdict.obstacle ? "unchecked" : "right";
}

std::string whyUnchecked(const Verdict& verdict) {
  const std::string advice = " with every made-up value; give real ones with --uniform, --texture or --size";
  switch (*verdict.obstacle) {
    case Obstacle::Blank: return "its picture is blank or nearly so" + advice;
    case Obstacle::Constant: return "its picture is one colour" + advice;
    case Obstacle::NotANumber: return "its picture is infinite or not a number" + advice;
    case Obstacle::Unsteady: return "rounding or a race decides its picture" + advice;
    case Obstacle::Endless: return verdict.detail + advice;
    default: return verdict.detail;
  }
}

std::string whyMismatched(const Verdict& verdict) {
  const verify::Mismatch& mismatch = *verdict.mismatch;
  std::ostringstream text;
  if (mismatch.fault == Fault::Driver) {
    text << describe(mismatch.fault) << ": " << verdict.detail;
  } else {
    text << "at scale " << verdict.scale << ", " << mismatch.wrong << " of " << mismatch.among << " values of '"
         << verdict.output << "' " << describe(mismatch.fault);
    if (mismatch.largest > 0) text << "; they differ by up to " << std::setprecision(2) << mismatch.largest;
  }
  return text.str();
}

std::string whyRight(const Verdict& verdict, const Report& report) {
  std::ostringstream text;
  const std::set scales{1.F, verify::kExactScale, verdict.scale};
  for (const float scale : scales)
    text << (scale == *scales.begin() ? "at scales " : scale == *scales.rbegin() ? " and " : ", ") << scale;
  if (!report.changed) text << ", with nothing to patch";
  if (verdict.needsPatch) text << ", and wrong without patching";
  return text.str();
}

/// A line for each thing that the report keeps native, and that verify therefore ran at native size.
std::vector<std::string> nativeParts(const Report& report) {
  if (report.reason) return {"the pass stays native: " + std::string(describe(*report.reason))};
  if (verify::needsNativeTarget(report)) return {"the pass stays native: it blurs across quads of pixels"};
  std::vector<std::string> lines;
  if (report.dispatchReason && report.dispatch == Dispatch::Native)
    lines.push_back("the dispatch stays native: " + std::string(describe(*report.dispatchReason)));
  for (const Texture& texture : report.textures) {
    if (texture.reason && texture.reason != Reason::NotTwoDimensional)
      lines.push_back("'" + texture.name + "' stays native: " + std::string(describe(*texture.reason)));
  }
  return lines;
}

std::string explanation(const Finding& finding) {
  const Verdict& verdict = finding.verdict;
  if (verdict.mismatch) return whyMismatched(verdict);
  return verdict.obstacle ? whyUnchecked(verdict) : whyRight(verdict, *finding.report);
}

std::string textOf(const Command& command, const Plan& plan, const Job& job, const Finding& finding) {
  const Verdict& verdict = finding.verdict;
  std::vector<std::string> notes;
  if (finding.report && !verdict.obstacle) notes = nativeParts(*finding.report);
  for (const std::string& name : finding.unknownNames) notes.push_back(name + " names nothing in this shader");
  if (verdict.mismatch && !plan.batch) {
    const Options& options = *command.conversion.patch;
    if (!options.disabled.empty() || !options.exemptInstructions.empty())
      notes.emplace_back("it may need what --disable or --exempt-instruction leaves out");
    if (!verdict.guess.empty()) {
      notes.push_back("the made-up values were '" + verdict.guess + "', at " + std::to_string(verdict.size.width) +
                      'x' + std::to_string(verdict.size.height) + "; --uniform and --texture give real ones");
    }
    if (command.output.empty()) notes.emplace_back("-o FOLDER writes the pictures");
  }
  if (!plan.batch)
    for (const std::string& file : finding.pictures) notes.push_back("wrote " + file);

  std::string text = printable(displayName(job) + ": " + wordFor(verdict) + ": " + explanation(finding)) + '\n';
  for (const std::string& note : notes) text += "  " + printable(note) + '\n';
  return text;
}

Json jsonOf(const Finding& finding) {
  const Verdict& verdict = finding.verdict;
  const auto unless = [](bool absent, const auto& value) { return absent ? Json() : Json(value); };
  const Json cause = verdict.mismatch   ? Json(name(verdict.mismatch->fault))
                     : verdict.obstacle ? Json(name(*verdict.obstacle))
                                        : Json();
  return {{"verdict", wordFor(verdict)},
          {"cause", cause},
          {"message", explanation(finding)},
          {"needs_patch", verdict.needsPatch},
          {"device", unless(finding.device.empty(), finding.device)},
          {"values", unless(verdict.guess.empty(), verdict.guess)},
          {"size", unless(verdict.guess.empty(), std::array{verdict.size.width, verdict.size.height})},
          {"scale", unless(verdict.scale == 0, verdict.scale)},
          {"pictures", finding.pictures},
          {"unknown_names", finding.unknownNames},
          {"patch", finding.report ? toJson(*finding.report) : Json()}};
}

}  // namespace

Outcome outcomeOf(const Command& command, const Plan& plan, const Job& job, const Finding& finding) {
  Outcome outcome{.changed = finding.report && finding.report->changed,
                  .mismatched = finding.verdict.mismatch.has_value(),
                  .unchecked = finding.verdict.obstacle.has_value(),
                  .unknownNames = finding.unknownNames};
  const bool isNews = outcome.mismatched || (!command.quiet && (outcome.unchecked || !plan.batch));
  if (isNews && command.report != kStandardStream) outcome.table = textOf(command, plan, job, finding);
  if (command.report.empty()) return outcome;

  Json json = plan.batch ? Json{{"input", job.input}, {"error", nullptr}} : Json{{"format", kReportFormat}};
  json.update(jsonOf(finding));
  outcome.report = plan.batch ? jsonText(json, -1) : jsonText(json) + '\n';
  return outcome;
}

}  // namespace renderscale::cli
