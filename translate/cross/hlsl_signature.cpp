#include "translate/cross/hlsl_signature.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>

#include "translate/common/source_text.hpp"

namespace renderscale::translate {
namespace {

/// The source's parameters and structs get these prefixes, since SPIRV-Cross uses their names for its own.
constexpr std::string_view kParameterPrefix = "stage_";
constexpr std::string_view kStructPrefix = "Stage_";
constexpr std::string_view kResult = "stageResult";
constexpr std::string_view kAddedPosition = "stagePosition";

/// Whether the rasterizer makes this input. Direct3D wants such inputs after all that come from the stage before.
bool isMadeByRasterizer(const Declaration& input) {
  constexpr std::array kSemantics{"SV_ISFRONTFACE", "SV_SAMPLEINDEX", "SV_PRIMITIVEID"};
  return std::ranges::count(kSemantics, upperCase(input.semantic)) != 0;
}

bool isPosition(const Declaration& input) { return upperCase(input.semantic).starts_with("SV_POSITION"); }

bool hasPosition(const Declarations& source, const std::vector<Declaration>& inputs) {
  return std::ranges::any_of(inputs, [&](const Declaration& input) {
    const auto members = source.structs.find(input.type);
    return isPosition(input) || (members != source.structs.end() && hasPosition(source, members->second));
  });
}

void eraseStruct(std::string& text, const std::string& name) {
  const size_t begin = text.find("struct " + name + '\n');
  if (begin != std::string::npos) text.erase(begin, text.find("};\n\n", begin) + 4 - begin);
}

class SignatureWriter {
public:
  SignatureWriter(Declarations source, const std::vector<StageMember>& members)
      : source_(std::move(source)), entry_(source_.entryPoint) {
    for (Declaration& parameter : entry_.members) {
      if (parameter.is("uniform"))
        throw std::runtime_error("can't keep the entry point's uniform parameter '" + parameter.name +
                                 "' in HLSL; declare it in a cbuffer");
      parameter.name.insert(0, kParameterPrefix);
    }
    for (const StageMember& member : members) locate(member);
    for (const std::string kind : {"Clip", "Cull"}) {
      locateDistances(kind, true);
      locateDistances(kind, false);
    }
  }

  SignedText write(std::string text) && {
    if (contains(text, crossName("gl_FragCoord", true))) places_[crossName("gl_FragCoord", true)] = position();
    eraseStruct(text, "SPIRV_Cross_Input");
    eraseStruct(text, "SPIRV_Cross_Output");
    // The entry point is the last function, and only its own braces start a line.
    const size_t brace = text.rfind("\n{\n");
    const size_t prototype = text.rfind('\n', brace - 1) + 1;
    const size_t attributes = text.rfind("\n\n", prototype) + 2;
    const std::string body = bodyFrom(text.substr(brace + 3));

    std::string parameters;
    for (const Declaration& parameter : entry_.members)
      parameters += (parameters.empty() ? "" : ", ") + declared(parameter) + semanticOf(parameter);
    const std::string head = declared(entry_) + '(' + parameters + ')' + semanticOf(entry_);
    return {text.substr(0, attributes) + source_.matrixPragma + structs_ + head + "\n{\n" + body, addedPosition_};
  }

private:
  using Leaf = std::pair<std::string, Declaration*>;

  static std::string semanticOf(const Declaration& declaration) {
    return declaration.semantic.empty() ? "" : " : " + declaration.semantic;
  }

  std::vector<Declaration>* membersOf(const Declaration& declaration) {
    const auto found = source_.structs.find(declaration.type);
    return found == source_.structs.end() ? nullptr : &found->second;
  }

  /// The declaration's type as the output spells it. The first use of a struct also adds its definition to structs_.
  std::string typeOf(const Declaration& declaration) {
    const std::vector<Declaration>* members = membersOf(declaration);
    if (members == nullptr) return declaration.type + declaration.arguments;
    std::string name = cIdentifier(std::string(kStructPrefix) + declaration.type);
    if (!written_.insert(name).second) return name;
    std::string text = "struct " + name + "\n{\n";
    for (const Declaration& member : *members) text += "    " + declared(member) + semanticOf(member) + ";\n";
    structs_ += text + "};\n\n";
    return name;
  }

  std::string declared(const Declaration& declaration) {
    return declaration.modifiers + typeOf(declaration) + ' ' + declaration.name + declaration.lengths;
  }

  void addLeaves(std::vector<Leaf>& leaves, const std::string& path, Declaration& declaration) {
    std::vector<Declaration>* members = membersOf(declaration);
    if (members == nullptr) return leaves.push_back({path, &declaration});
    for (Declaration& member : *members) addLeaves(leaves, path + '.' + member.name, member);
  }

  /// Each input or each output that is not a struct, with the expression that reaches it.
  std::vector<Leaf> leavesOf(bool inputs) {
    std::vector<Leaf> leaves;
    if (!inputs && entry_.type != "void") addLeaves(leaves, std::string(kResult), entry_);
    for (Declaration& parameter : entry_.members) {
      const bool isOutput = parameter.is("out") || parameter.is("inout");
      const bool isInput = !parameter.is("out") || parameter.is("in");
      if (inputs ? isInput : isOutput) addLeaves(leaves, parameter.name, parameter);
    }
    return leaves;
  }

  static std::string crossName(const std::string& member, bool isInput) {
    return (isInput ? "stage_input." : "stage_output.") + member;
  }

  void locate(const StageMember& member) {
    constexpr std::string_view kGlslangResult = "@entryPointOutput";
    const std::string path = member.path.starts_with(kGlslangResult)
                                 ? std::string(kResult) + member.path.substr(kGlslangResult.size())
                                 : std::string(kParameterPrefix) + member.path;
    const std::string name = crossName(member.name, member.isInput);
    places_[name] = fullPath(path, member);
    for (uint32_t row = 0; row < member.unrolledRows; ++row)
      places_[name + '_' + std::to_string(row)] = path + '[' + std::to_string(row) + ']';
  }

  /// For a system value, glslang leaves out the structs between the parameter and the member: `input.inner.position`
  /// becomes `input.position`. This finds the whole path again.
  std::string fullPath(const std::string& path, const StageMember& member) {
    const size_t dot = path.find('.');
    if (!member.name.starts_with("gl_") || dot == std::string::npos) return path;
    for (const auto& [full, leaf] : leavesOf(member.isInput)) {
      if (full.starts_with(path.substr(0, dot + 1)) && full.ends_with(path.substr(path.rfind('.'))) &&
          upperCase(leaf->semantic).starts_with("SV_"))
        return full;
    }
    return path;
  }

  /// The source's SV_Position. If it has none, one is added where it moves none of the other inputs.
  std::string position() {
    const std::vector<Leaf> inputs = leavesOf(true);
    for (const auto& [path, input] : inputs)
      if (isPosition(*input)) return widened(path, *input);
    addedPosition_ = true;
    const Declaration added{.type = "float4", .name = std::string(kAddedPosition), .semantic = "SV_Position"};
    const auto last = std::ranges::find_if(inputs, [](const Leaf& leaf) { return isMadeByRasterizer(*leaf.second); });
    if (last == inputs.end()) return entry_.members.emplace_back(added).name;
    const std::string owner = last->first.substr(0, last->first.rfind('.') + 1);
    const auto insertBeforeLast = [&](std::vector<Declaration>& list) {
      const auto at = std::ranges::find_if(list, [&](const Declaration& other) { return &other == last->second; });
      if (at != list.end()) list.insert(at, added);
    };
    if (owner.empty()) insertBeforeLast(entry_.members);
    for (auto& [name, members] : source_.structs) insertBeforeLast(members);
    return owner + added.name;
  }

  static uint32_t widthOf(const Declaration& vector) {
    const char last = vector.type.back();
    return last >= '1' && last <= '4' ? static_cast<uint32_t>(last - '0') : 1;
  }

  static std::string widened(const std::string& path, const Declaration& position) {
    const uint32_t width = position.arguments.empty() ? widthOf(position) : 4;
    return width == 4 ? path : "float4(" + path + (width == 3 ? ", 1)" : ", 0, 1)");
  }

  /// glslang puts SV_ClipDistance0 and 1 into one array. The second starts at element 4 unless both fit in four.
  void locateDistances(const std::string& kind, bool inputs) {
    std::map<std::string, Leaf> bySemantic;
    for (const Leaf& leaf : leavesOf(inputs)) {
      const std::string semantic = upperCase(leaf.second->semantic);
      if (semantic.starts_with("SV_" + upperCase(kind) + "DISTANCE")) bySemantic[semantic] = leaf;
    }
    uint32_t next = 0;
    for (const auto& [semantic, leaf] : bySemantic) {
      const auto& [path, declaration] = leaf;
      const uint32_t width = widthOf(*declaration);
      const bool isArray = !declaration->lengths.empty();
      const uint32_t count = width * (isArray ? static_cast<uint32_t>(declaration->lengths[1] - '0') : 1);
      if (next != 0 && next + count > 4) next = 4;
      for (uint32_t i = 0; i < std::min(count, 8U); ++i, ++next) {
        const std::string member = "gl_" + kind + "Distance" + std::to_string(next / 4) + '.' + "xyzw"[next % 4];
        places_[crossName(member, inputs)] = path + (isArray ? '[' + std::to_string(i / width) + ']' : "") +
                                             (width > 1 ? std::string{'.', "xyzw"[i % width]} : "");
      }
    }
  }

  /// SPIRV-Cross's entry point copies each input from its struct stage_input, and each output to stage_output. This
  /// rewrites one such line to use the source's parameter or result instead.
  std::string lineFrom(std::string line) {
    const size_t begin = std::min(line.find("stage_input."), line.find("stage_output."));
    if (begin == std::string::npos) return line;
    const std::string member = line.substr(begin, line.find_first_of(" ;)", begin) - begin);
    if (const auto place = places_.find(member); place != places_.end())
      return line.replace(begin, member.size(), place->second);
    if (contains(member, "Distance")) return {};  // an unused element between two clip or cull semantics
    throw std::runtime_error("can't tell which of the entry point's parameters is " + member);
  }

  /// An output that the shader never writes must still be given a value.
  std::string zeroed(const Declaration& output, const std::string& name) {
    const bool isWhole = membersOf(output) == nullptr &&
                         std::ranges::any_of(places_, [&](const auto& place) { return place.second == name; });
    return isWhole || !output.lengths.empty() ? "" : "    " + name + " = (" + typeOf(output) + ")0;\n";
  }

  std::string bodyFrom(std::string_view text) {
    std::string body;
    const bool hasResult = entry_.type != "void";
    if (hasResult) body += "    " + typeOf(entry_) + ' ' + std::string(kResult) + " = (" + typeOf(entry_) + ")0;\n";
    for (const Declaration& parameter : entry_.members)
      if (parameter.is("out") && !parameter.is("in")) body += zeroed(parameter, parameter.name);
    while (!text.starts_with('}')) {
      const std::string line(text.substr(0, text.find('\n') + 1));
      text.remove_prefix(line.size());
      // Two lines are dropped: those of the variable stage_output, and the one that inverts gl_FragCoord.w. The module
      // expects Direct3D's SV_Position.w, since it was compiled only to become HLSL again.
      if (!contains(line, " stage_output;") && !contains(line, "gl_FragCoord.w = ")) body += lineFrom(line);
    }
    return body + (hasResult ? "    return " + std::string(kResult) + ";\n" : "") + std::string(text);
  }

  Declarations source_;
  Declaration& entry_;
  std::map<std::string, std::string> places_;  ///< "stage_input.gl_FragCoord" is at "stage_pixel.position"
  std::set<std::string> written_;
  std::string structs_;
  bool addedPosition_ = false;
};

}  // namespace

bool takesPosition(const Declarations& source) { return hasPosition(source, source.entryPoint.members); }

SignedText withOriginalSignature(std::string text, const Declarations& source,
                                 const std::vector<StageMember>& members) {
  return SignatureWriter(source, members).write(std::move(text));
}

}  // namespace renderscale::translate
