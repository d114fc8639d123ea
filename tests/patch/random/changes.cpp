// Changes that may or may not leave a module valid. The validator chooses among them.
#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>

#include "patch/random/module.hpp"

namespace renderscale::test {
namespace {

constexpr std::array kPasses{"--ssa-rewrite",
                             "--inline-entry-points-exhaustive",
                             "--merge-return",
                             "--merge-blocks",
                             "--scalar-replacement",
                             "--private-to-local",
                             "--if-conversion",
                             "--convert-local-access-chains",
                             "--eliminate-dead-code-aggressive",
                             "--simplify-instructions",
                             "--relax-float-ops",
                             "--convert-relaxed-to-half",
                             "--freeze-spec-const",
                             "--compact-ids",
                             "--strip-debug",
                             "--upgrade-memory-model"};

/// One instruction of a disassembly.
struct Line {
  std::string result;
  std::string opcode;
  std::vector<std::string> operands;  ///< any result type comes first
};

std::vector<Line> parse(const Words& words) {
  std::vector<Line> lines;
  std::istringstream text(disassemble(words, Ids::Numbered));
  for (std::string row; std::getline(text, row);) {
    std::istringstream stream(row);
    std::vector<std::string> tokens(std::istream_iterator<std::string>(stream), {});
    const bool hasResult = tokens.size() > 2 && tokens[1] == "=";
    const auto opcode = tokens.begin() + (hasResult ? 2 : 0);
    lines.push_back({hasResult ? tokens[0] : "", *opcode, {opcode + 1, tokens.end()}});
  }
  return lines;
}

class Editor {
public:
  Editor(const Words& words, Dice& dice) : lines_(parse(words)), dice_(dice) {
    for (const Line& line : lines_) {
      const bool isValue = !line.result.empty() && !line.opcode.starts_with("OpType") && !line.operands.empty();
      if (isValue) typeOf_[line.result] = line.operands[0];
    }
  }

  std::string editedText() {
    const size_t at = dice_.below(lines_.size());
    switch (dice_.below(8)) {
      case 0: borrowOpcode(lines_[at]); break;
      case 1: moveUp(at); break;
      case 2: copyOperand(at); break;
      case 3: useTwins(); break;
      case 4: addEntryPoint(); break;
      default: rewire(at);
    }
    std::string text;
    for (const Line& line : lines_) {
      text += (line.result.empty() ? "" : line.result + " = ") + line.opcode;
      for (const std::string& operand : line.operands) text += ' ' + operand;
      text += '\n';
    }
    return text;
  }

private:
  template <class Accepts>
  const Line* anyBefore(size_t end, Accepts accepts) {
    std::vector<const Line*> found;
    for (size_t at = 0; at < end; ++at) {
      if (accepts(lines_[at])) found.push_back(&lines_[at]);
    }
    return found.empty() ? nullptr : dice_.pick(found);
  }

  std::string* anyValueIn(Line& line) {
    std::vector<std::string*> values;
    for (std::string& operand : line.operands) {
      if (typeOf_.contains(operand)) values.push_back(&operand);
    }
    return values.empty() ? nullptr : dice_.pick(values);
  }

  /// Uses another value of the same type, or any other.
  void rewire(size_t at) {
    std::string* operand = anyValueIn(lines_[at]);
    if (!operand) return;
    const bool anyType = dice_.oneIn(4);
    const Line* other = anyBefore(at, [&](const Line& line) {
      return typeOf_.contains(line.result) && (anyType || typeOf_[line.result] == typeOf_[*operand]);
    });
    if (other) *operand = other->result;
  }

  void borrowOpcode(Line& line) {
    const Line* other = anyBefore(lines_.size(), [&](const Line& candidate) {
      return candidate.operands.size() == line.operands.size() && candidate.result.empty() == line.result.empty();
    });
    line.opcode = other->opcode;
  }

  void moveUp(size_t at) {
    const auto line = lines_.begin() + static_cast<ptrdiff_t>(at);
    std::rotate(line - dice_.below(std::min<size_t>(at, 20) + 1), line, line + 1);
  }

  /// Puts a copy or an undefined value in place of an operand.
  void copyOperand(size_t at) {
    std::string* operand = anyValueIn(lines_[at]);
    if (!operand) return;
    Line copy{"%copy", "OpCopyObject", {typeOf_[*operand], *operand}};
    if (dice_.oneIn(4)) copy = {"%copy", "OpUndef", {typeOf_[*operand]}};
    *operand = copy.result;
    lines_.insert(lines_.begin() + static_cast<ptrdiff_t>(at), copy);
  }

  /// Other ways to say the same, throughout the module.
  void useTwins() {
    for (size_t at = 1; at < lines_.size(); ++at) {
      Line& line = lines_[at];
      const Line& before = lines_[at - 1];
      if (line.opcode == "OpAccessChain" && dice_.oneIn(2)) line.opcode = "OpInBoundsAccessChain";
      if (line.opcode == "OpStore" && before.opcode == "OpLoad" && line.operands[1] == before.result) {
        line = {"", "OpCopyMemory", {line.operands[0], before.operands[1]}};
      }
    }
  }

  /// A second name for the same function, in any stage that can run it.
  void addEntryPoint() {
    const auto first = std::ranges::find(lines_, "OpEntryPoint", &Line::opcode);
    Line entry = *first;
    if (dice_.oneIn(2)) entry.operands[0] = dice_.pick(std::array{"Vertex", "Fragment", "GLCompute"});
    entry.operands[2] = "\"second\"";
    lines_.insert(first, entry);
  }

  std::vector<Line> lines_;
  std::map<std::string, std::string> typeOf_;
  Dice& dice_;
};

template <class Change>
Words ifValid(const Words& before, Change change) {
  try {
    Words after = change();
    if (validationErrors(after).empty()) return after;
  } catch (const std::runtime_error&) {  // the tool refused
  }
  return before;
}

}  // namespace

Words afterRandomPass(const Words& words, Dice& dice) {
  return ifValid(words, [&] { return optimize(words, dice.pick(kPasses)); });
}

Words afterRandomEdit(const Words& words, Dice& dice) {
  const uint32_t minorVersion = words[1] >> 8 & 0xFF;
  return ifValid(words, [&] { return assemble(Editor(words, dice).editedText(), minorVersion); });
}

}  // namespace renderscale::test
