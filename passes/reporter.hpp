// Turns a plan into the public report.
#pragma once

#include "passes/analysis/plan.hpp"

namespace renderscale::passes {

/// Keeps one report, and the memory of its strings from one module to the next.
class Reporter {
public:
  void describe(const Shader& shader, const Plan& plan, std::optional<Table> table);
  [[nodiscard]] const Report& report() const { return report_; }

private:
  void listTextures(const Shader& shader, const Plan& plan);
  void listAccesses(const Shader& shader, const Plan& plan);

  Report report_;
  std::vector<Texture> spareTextures_;
};

}  // namespace renderscale::passes
