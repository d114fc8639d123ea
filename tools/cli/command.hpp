// What the user asked for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <renderscale/translate.hpp>

namespace renderscale::cli {

/// The file name that stands for standard input or output.
inline constexpr std::string_view kStandardStream = "-";

enum class Verb : uint8_t { Patch, Translate, Inspect, Verify };

/// The time and the memory that one file may take. 0 stands for any amount.
struct Limits {
  unsigned seconds = 60;  ///< of processor time
  unsigned mebibytes = 4096;
  bool byTheClock = false;  ///< seconds spent waiting count too, as they must where a GPU can hang
};

/// The values of verify's own flags, as the user wrote them. Empty ones were not given.
struct VerifyFlags {
  std::string scale;
  std::string size;
  std::string device;
  std::vector<std::string> textures;
  std::vector<std::string> uniforms;
};

/// The values of inspect's --only: the shaders that change, or those that keep something native.
enum class Subset : uint8_t { Changed, Native };

struct Command {
  Verb verb = Verb::Patch;
  std::vector<std::string> inputs;
  std::vector<std::string> lists;  ///< files that named some of the inputs
  std::string root;                ///< the folder that the output mirrors, if the user names one
  std::string output;              ///< empty for inspect
  std::string report;              ///< where the JSON report goes, if anywhere
  bool overwrite = false;
  bool quiet = false;
  unsigned workers = 1;
  Limits limits;

  Flags<Subset> only;  ///< empty for all shaders
  bool onlySummary = false;

  bool depfiles = false;
  std::string depfile;        ///< by default, the output's name and ".d"
  std::string depfileTarget;  ///< by default, the output

  /// The options that all files share. The rest follows from each file's name, unless a flag has set a field below.
  TranslateOptions conversion;
  std::optional<Language> from;
  std::optional<Language> to;
  std::optional<Environment> environment;
  std::string arrayName;
  std::vector<std::string> presets;  ///< of Cemu's graphic packs

  VerifyFlags verify;
};

}  // namespace renderscale::cli
