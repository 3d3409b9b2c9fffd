// The options of llspv's stand-in for LLVMSPIRVLib. docs/llvm-spirv-library.md explains it.

#ifndef LLSPV_LLVMSPIRVOPTS_H
#define LLSPV_LLVMSPIRVOPTS_H

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace SPIRV {
// Another driver in the process may hold Khronos's library, whose symbols must not be taken for these.
inline namespace llspv_stand_in {

// Each value is the version word of a module's header.
enum class VersionNumber : uint32_t {
  SPIRV_1_0 = 0x10000,
  SPIRV_1_1 = 0x10100,
  SPIRV_1_2 = 0x10200,
  SPIRV_1_3 = 0x10300,
  SPIRV_1_4 = 0x10400,
  SPIRV_1_5 = 0x10500,
  SPIRV_1_6 = 0x10600,
  MinimumVersion = SPIRV_1_0,
  MaximumVersion = SPIRV_1_6,
};

// A client may have an EXT of its own already.
#pragma push_macro("EXT")
#undef EXT

enum class ExtensionID : uint32_t {
#define EXT(NAME) NAME,
#include "LLVMSPIRVExtensions.inc"
#undef EXT
};

inline const char *llspvNameOf(ExtensionID extension) {
  switch (extension) {
#define EXT(NAME) case ExtensionID::NAME: return #NAME;
#include "LLVMSPIRVExtensions.inc"
#undef EXT
  }
  return "(no ExtensionID)";
}

#pragma pop_macro("EXT")

enum class BIsRepresentation : uint32_t { OpenCL12, OpenCL20, SPIRVFriendlyIR };

enum class FPContractMode : uint32_t { On, Off, Fast };

enum class BuiltinFormat : uint32_t { Function, Global };

enum class DebugInfoEIS : uint32_t {
  SPIRV_Debug,
  OpenCL_DebugInfo_100,
  NonSemantic_Shader_DebugInfo_100,
  NonSemantic_Shader_DebugInfo_200,
};

// Each setter stands for one option of the C library, which checks the values when a translation starts.
class TranslatorOpts {
public:
  using ExtensionsStatusMap = std::map<ExtensionID, bool>;

  // Any version, and no extension in either direction.
  TranslatorOpts() = default;

  TranslatorOpts(VersionNumber newest, const ExtensionsStatusMap &statuses = {}) : maxVersion(newest) {
    for (const auto &status : statuses) setAllowedToUseExtension(status.first, status.second);
  }

  VersionNumber getMaxVersion() const { return maxVersion; }

  void enableAllExtensions() { extensions += ",+all"; }

  void setAllowedToUseExtension(ExtensionID extension, bool allowed = true) {
    extensions.append(allowed ? ",+" : ",-").append(llspvNameOf(extension));
  }

  // The constant takes as many of the low bytes as it has. A module need not have the id.
  void setSpecConst(uint32_t id, uint64_t bits) { specValues[id] = bits; }

  void setDesiredBIsRepresentation(BIsRepresentation names) {
    choose("spirv-target-env", names, {"CL1.2", "CL2.0", "SPV-IR"});
  }

  void setFPContractMode(FPContractMode mode) { choose("spirv-fp-contract", mode, {"on", "off", "fast"}); }

  void setBuiltinFormat(BuiltinFormat format) { choose("spirv-builtin-format", format, {"function", "global"}); }

  void setDebugInfoEIS(DebugInfoEIS form) {
    choose("spirv-debug-info-version", form, {"legacy", "ocl-100", "nonsemantic-shader-100", "nonsemantic-shader-200"});
  }

  void setSPIRVAllowUnknownIntrinsics(llvm::ArrayRef<llvm::StringRef> prefixes) {
    intrinsicPrefixes.clear();
    for (llvm::StringRef prefix : prefixes) intrinsicPrefixes.push_back(prefix.str());
  }

  void setMemToRegEnabled(bool on) { turn("spirv-mem2reg", on); }
  void setGenKernelArgNameMDEnabled(bool on) { turn("spirv-gen-kernel-arg-name-md", on); }
  void enableGenArgNameMD() { setGenKernelArgNameMDEnabled(true); }
  void setPreserveAuxData(bool on) { turn("spirv-preserve-auxdata", on); }
  void setAllowExtraDIExpressionsEnabled(bool on) { turn("spirv-allow-extra-diexpressions", on); }
  void setEmitFunctionPtrAddrSpace(bool on) { turn("spirv-emit-function-ptr-addr-space", on); }

  void setPreserveOCLKernelArgTypeMetadataThroughString(bool on) {
    turn("preserve-ocl-kernel-arg-type-metadata-through-string", on);
  }

  // Only llspv has the rest.

  // Sets any option of the C library, such as "device". It is applied after those of the setters above.
  void llspvSet(std::string name, std::string value) { ownSettings.emplace_back(std::move(name), std::move(value)); }

  // Names and values for llspv_options_set, in order.
  std::vector<std::pair<std::string, std::string>> llspvSettings() const {
    const auto word = static_cast<uint32_t>(maxVersion);
    std::vector<std::pair<std::string, std::string>> all(settings.begin(), settings.end());
    all.emplace_back("spirv-max-version", std::to_string(word >> 16) + "." + std::to_string(word >> 8 & 0xff));
    all.emplace_back("spirv-ext", extensions);
    for (const std::string &prefix : intrinsicPrefixes) all.emplace_back("spirv-allow-unknown-intrinsics", prefix);
    all.insert(all.end(), ownSettings.begin(), ownSettings.end());
    return all;
  }

  const std::map<uint32_t, uint64_t> &llspvSpecValues() const { return specValues; }

private:
  void turn(const char *name, bool on) { settings[name] = on ? "true" : "false"; }

  // `words` are in the order of the enumerators. Any other number is passed on, for the C library to refuse.
  template <typename Enum> void choose(const char *name, Enum choice, llvm::ArrayRef<const char *> words) {
    const auto index = static_cast<uint32_t>(choice);
    settings[name] = index < words.size() ? words[index] : std::to_string(index);
  }

  VersionNumber maxVersion = VersionNumber::MaximumVersion;
  std::string extensions = "-all";
  std::vector<std::string> intrinsicPrefixes;
  std::map<std::string, std::string> settings;
  std::vector<std::pair<std::string, std::string>> ownSettings;
  std::map<uint32_t, uint64_t> specValues;
};

} // namespace llspv_stand_in
} // namespace SPIRV

#endif
