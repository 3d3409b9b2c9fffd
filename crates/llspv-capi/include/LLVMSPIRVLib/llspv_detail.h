// What the stand-in for LLVMSPIRVLib needs to call llspv's C library. None of it is for clients.

#ifndef LLSPV_DETAIL_H
#define LLSPV_DETAIL_H

#include <istream>
#include <memory>
#include <string>

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/LLVMContext.h>

// Some builds put only this folder on the include path.
#include "../llspv.h"
#include "LLVMSPIRVOpts.h"

namespace llspv_detail {

struct Free {
  void operator()(llspv_options *options) const { llspv_options_free(options); }
  void operator()(llspv_result *result) const { llspv_result_free(result); }
};
using Options = std::unique_ptr<llspv_options, Free>;
using Result = std::unique_ptr<llspv_result, Free>;

static inline bool succeeded(const Result &result, std::string &error) {
  if (llspv_result_status(result.get()) == LLSPV_STATUS_SUCCESS) return true;
  error = llspv_result_report(result.get());
  return false;
}

static inline llvm::StringRef dataOf(const Result &result) {
  size_t size;
  const void *data = llspv_result_data(result.get(), &size);
  return {static_cast<const char *>(data), size};
}

static inline llvm::ArrayRef<llspv_spec_constant> constantsOf(const Result &list) {
  size_t count;
  const llspv_spec_constant *constants = llspv_result_spec_constants(list.get(), &count);
  return {constants, count};
}

static inline bool set(const Options &options, const std::string &name, const std::string &value, std::string &error) {
  const char *complaint = llspv_options_set(options.get(), name.c_str(), value.c_str());
  if (complaint) error = complaint;
  return !complaint;
}

static inline bool setAll(const Options &options, const SPIRV::TranslatorOpts &from, std::string &error) {
  for (const auto &setting : from.llspvSettings())
    if (!set(options, setting.first, setting.second, error)) return false;
  return true;
}

// The C library wants each value's size, which only the module knows.
static inline bool specialize(const Options &options, const std::map<uint32_t, uint64_t> &values, llvm::StringRef spirv,
                              std::string &error) {
  if (values.empty()) return true;
  const Result list(llspv_list_spec_constants(spirv.data(), spirv.size()));
  for (const llspv_spec_constant &constant : constantsOf(list)) {
    const auto value = values.find(constant.id);
    if (value != values.end()) llspv_options_specialize(options.get(), constant.id, constant.size, value->second);
  }
  return succeeded(list, error);
}

// Reads the stream's buffer itself, since reaching the end would throw if the client has asked for exceptions.
static inline std::string readToEnd(std::istream &stream) {
  std::string bytes;
  char block[4096];
  while (const std::streamsize count = stream ? stream.rdbuf()->sgetn(block, sizeof block) : 0)
    bytes.append(block, static_cast<size_t>(count));
  return bytes;
}

// The release to write bitcode for.
static inline int releaseFor(llvm::LLVMContext &context) {
#if LLVM_VERSION_MAJOR == 16
  // A context that was set to typed pointers cannot read opaque ones.
  if (context.supportsTypedPointers()) return 15;
#endif
  (void)context;
  return LLVM_VERSION_MAJOR;
}

static inline SPIRV::TranslatorOpts withAllExtensions() {
  SPIRV::TranslatorOpts options;
  options.enableAllExtensions();
  return options;
}

} // namespace llspv_detail

#endif
