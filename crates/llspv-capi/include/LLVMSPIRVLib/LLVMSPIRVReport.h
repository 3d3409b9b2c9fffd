// What a SPIR-V module declares, in llspv's stand-in for LLVMSPIRVLib. docs/llvm-spirv-library.md explains it.

#ifndef LLSPV_LLVMSPIRVREPORT_H
#define LLSPV_LLVMSPIRVREPORT_H

#include <string>
#include <vector>

#include "llspv_detail.h"

// LLVM 15 builds as C++14.
#if LLVM_VERSION_MAJOR == 15
#include <llvm/ADT/Optional.h>
#else
#include <optional>
#endif

namespace SPIRV {
inline namespace llspv_stand_in {

// By the specification's names, in the module's order.
struct SPIRVModuleReport {
  std::vector<std::string> Capabilities;
  std::vector<std::string> Extensions;
};

using SPIRVModuleTextReport = SPIRVModuleReport;

// Empty if the module cannot be read.
#if LLVM_VERSION_MAJOR == 15
static inline llvm::Optional<SPIRVModuleReport> getSpirvReport(std::istream &in) {
#else
static inline std::optional<SPIRVModuleReport> getSpirvReport(std::istream &in) {
#endif
  const std::string spirv = llspv_detail::readToEnd(in);
  const llspv_detail::Result result(llspv_describe(spirv.data(), spirv.size()));
  if (llspv_result_status(result.get()) != LLSPV_STATUS_SUCCESS) return {};
  SPIRVModuleReport report;
  while (const char *name = llspv_result_capability(result.get(), report.Capabilities.size()))
    report.Capabilities.push_back(name);
  while (const char *name = llspv_result_extension(result.get(), report.Extensions.size()))
    report.Extensions.push_back(name);
  return report;
}

// The report holds text already.
static inline SPIRVModuleTextReport formatSpirvReport(const SPIRVModuleReport &report) { return report; }

} // namespace llspv_stand_in
} // namespace SPIRV

#endif
