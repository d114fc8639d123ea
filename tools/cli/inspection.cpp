#include "inspection.hpp"

#include "columns.hpp"

namespace renderscale::cli {
namespace {

using std::to_string;

template <class Enum>
std::string names(Flags<Enum> flags) {
  std::string list;
  for (const Enum flag : flags) list += (list.empty() ? "" : ", ") + std::string(name(flag));
  return list.empty() ? "-" : list;
}

std::string because(std::string_view verdict, Reason reason) {
  return std::string(verdict) + ": " + std::string(describe(reason));
}

std::string place(const Table& table) {
  std::string text = table.kind == TableKind::PushConstant
                         ? "push constants"
                         : std::string(name(table.kind)) + " buffer at set " + to_string(table.set) + ", binding " +
                               to_string(table.binding);
  if (table.offset != 0) text += ", offset " + to_string(table.offset);
  return text + ", " + to_string(table.entries) + (table.entries == 1 ? " entry" : " entries");
}

Rows overview(const Report& report) {
  Rows rows;
  for (const Feature feature : report.features)
    rows.push_back(
        {rows.empty() ? "rewrites" : "", std::string(name(feature)) + ": " + std::string(describe(feature))});
  if (rows.empty()) rows.push_back({"rewrites", "none needed"});
  if (report.table) rows.push_back({"table", place(*report.table)});
  if (report.dispatchReason) rows.push_back({"dispatch", because(name(report.dispatch), *report.dispatchReason)});
  if (report.reason) rows.push_back({"pass", because("must stay native", *report.reason)});
  return rows;
}

std::string label(const Texture& texture) {
  const std::string base =
      texture.name.empty() ? to_string(texture.set) + ':' + to_string(texture.binding) : texture.name;
  return texture.count == 1 ? base : base + '[' + (texture.count == 0 ? "" : to_string(texture.count)) + ']';
}

Rows textures(const Report& report) {
  Rows rows{{"TEXTURE", "SET", "BINDING", "SLOT", "USAGE", "SCALABLE"}};
  for (const Texture& texture : report.textures) {
    rows.push_back({label(texture), to_string(texture.set), to_string(texture.binding),
                    texture.slot ? to_string(*texture.slot) : "-", names(texture.usage),
                    texture.reason ? because("no", *texture.reason) : "yes"});
  }
  return rows;
}

/// Explains the usages that the patcher found by following the data, such as `blur`. Plain ones, such as `fetch`, need
/// no explanation.
Rows findings(const Report& report) {
  constexpr Flags<Usage> kPlain{Usage::Sample, Usage::Fetch, Usage::SizeQuery, Usage::Gather,
                                Usage::Offset, Usage::Read,  Usage::Write,     Usage::Atomic};
  Rows rows{{"TEXTURE", "FOUND", "THE SHADER"}};
  for (const Texture& texture : report.textures) {
    for (const Usage usage : texture.usage) {
      if (!kPlain.has(usage)) rows.push_back({label(texture), std::string(name(usage)), std::string(describe(usage))});
    }
  }
  return rows;
}

Rows accesses(const Report& report) {
  Rows rows{{"ACCESS", "ID", "TEXTURE", "WHERE", "PHASE OF X", "PHASE OF Y"}};
  for (const Access& access : report.accesses) {
    rows.push_back({std::string(name(access.usage)), access.id == 0 ? "-" : to_string(access.id),
                    access.texture ? label(report.textures[*access.texture]) : "several",
                    access.line == 0 ? "word " + to_string(access.offset) : access.file + ':' + to_string(access.line),
                    names(access.phase[0]), names(access.phase[1])});
  }
  return rows;
}

}  // namespace

std::string inspectionTable(const std::string& input, const Report& report, const std::string& variables) {
  Rows first = overview(report);
  if (!variables.empty()) first.push_back({"values", variables});
  std::string text = printable(input) + '\n' + columns(first);
  for (const Rows& rows : {textures(report), findings(report), accesses(report)}) {
    if (rows.size() > 1) text += '\n' + columns(rows);
  }
  return text;
}

}  // namespace renderscale::cli
