// Changing bytes mostly breaks a module's framing, and ends in the first scan. So most mutations keep it.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

namespace {

using Words = std::vector<uint32_t>;
constexpr size_t kHeaderWords = 5;

/// The header, then each instruction, as far as they are whole.
std::vector<Words> split(const uint8_t* data, size_t size) {
  std::vector<Words> parts;
  const auto wordsAt = [&](size_t at, size_t count) {
    Words words(count);
    std::memcpy(words.data(), data + at * sizeof(uint32_t), count * sizeof(uint32_t));
    return words;
  };
  const size_t total = size / sizeof(uint32_t);
  for (size_t at = 0; at < total; at += parts.back().size()) {
    const size_t count = at == 0 ? kHeaderWords : wordsAt(at, 1)[0] >> 16;
    if (count == 0 || count > total - at) break;
    parts.push_back(wordsAt(at, count));
  }
  return parts;
}

void mutateInstruction(std::vector<Words>& parts, std::minstd_rand& random) {
  const auto pick = [&] { return parts.begin() + 1 + static_cast<std::ptrdiff_t>(random() % (parts.size() - 1)); };
  const auto victim = pick();
  const Words donor = *pick();
  const uint32_t donated = donor[random() % donor.size()];
  constexpr uint32_t kOneWord = 1U << 16;  // the first word's upper half is the length
  switch (random() % 8) {
    case 0: parts.erase(victim); break;
    case 1: parts.insert(victim, donor); break;
    case 2: victim->front() = victim->front() / kOneWord * kOneWord + donor.front() % kOneWord; break;
    case 3:
      victim->front() += kOneWord;
      victim->push_back(donated);
      break;
    case 4:
      victim->front() -= kOneWord;
      victim->pop_back();
      break;
    default: (*victim)[victim->size() - 1 - random() % std::max<size_t>(victim->size() - 1, 1)] = donated;
  }
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<Words> parts = split(data, size);
  if (parts.size() < 2 || random() % 4 == 0) return LLVMFuzzerMutate(data, size, maxSize);

  constexpr size_t kOptionsWord = 2;
  if (random() % 8 == 0) {
    parts.front()[kOptionsWord] = static_cast<uint32_t>(random());
  } else {
    mutateInstruction(parts, random);
  }
  Words words;
  for (const Words& part : parts) words.insert(words.end(), part.begin(), part.end());
  const size_t newSize = std::min(words.size() * sizeof(uint32_t), maxSize);
  std::memcpy(data, words.data(), newSize);
  return newSize;
}
