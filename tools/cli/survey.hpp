// What inspect adds up over a folder.
#pragma once

#include <map>
#include <optional>
#include <string>

#include <renderscale/report.hpp>

namespace renderscale::cli {

/// The parts of a report that are counted. It is plain data, so a worker can send it.
struct Gist {
  Flags<Feature> rewrites;
  Flags<Reason> nativePass;      ///< why the shader's own pass or dispatch stays native
  Flags<Reason> nativeTextures;  ///< why any of its textures stays native

  [[nodiscard]] bool staysNative() const { return !(nativePass | nativeTextures).empty(); }
};
Gist gistOf(const Report& report);

/// How many shaders have each rewrite, and each reason to stay native.
struct Survey {
  size_t native = 0;
  std::map<Feature, size_t> rewrites;
  std::map<Reason, size_t> nativePasses;
  std::map<Reason, size_t> nativeTextures;

  void add(const Gist& gist);
  /// Laid out for people, the commonest first; empty if there is nothing to count.
  [[nodiscard]] std::string tables() const;
};

}  // namespace renderscale::cli
