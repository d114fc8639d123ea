// Turns a plan into the public report.
#pragma once

#include "passes/plan/plan.hpp"
#include "passes/table/layout.hpp"

namespace renderscale::passes {

/// Keeps one report, and the memory of its strings from one module to the next.
class Reporter {
public:
  /// The layout is null if the module is unchanged.
  void describe(const Findings& findings, const Plan& plan, const TableLayout* layout);
  [[nodiscard]] const Report& report() const { return report_; }

private:
  void listTextures(const Findings& findings, const Plan& plan, const TableLayout* layout);
  void nameTextures(const Findings& findings);
  void listAccesses(const Findings& findings, const Plan& plan);

  Report report_;
  std::vector<Texture> spareTextures_;
};

}  // namespace renderscale::passes
