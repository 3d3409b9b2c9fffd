// llspv's stand-in for LLVMSPIRVLib. docs/llvm-spirv-library.md explains it.
//
// A module passes between the client's LLVM and llspv's C library as bitcode. All that touches LLVM is in these
// headers, so it is compiled with the client's release and flags, and one library serves them all. The functions are
// static, since drivers with different releases of LLVM may share a process.

#ifndef LLSPV_LLVMSPIRVLIB_H
#define LLSPV_LLVMSPIRVLIB_H

#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

#include "LLVMSPIRVOpts.h"
#include "LLVMSPIRVReport.h"
#include "llspv_detail.h"

#if LLVM_VERSION_MAJOR < 15 || LLVM_VERSION_MAJOR > 23
#error "llspv's LLVMSPIRVLib is for LLVM 15 to 23"
#endif

namespace llvm {
inline namespace llspv_stand_in {

// A scalar specialisation constant.
struct SpecConstInfoTy {
  uint32_t ID;
  // In bytes.
  uint32_t Size;
  // Such as "i32" or "f64". A boolean is "i1".
  std::string Type;
};

// Writes `module` as SPIR-V, and leaves it as it was. If it cannot be translated, nothing is written.
static inline bool writeSpirv(Module *module, const SPIRV::TranslatorOpts &opts, std::ostream &out, std::string &error) {
  const llspv_detail::Options options(llspv_options_new());
  if (!llspv_detail::setAll(options, opts, error)) return false;
  if (Error fault = module->materializeAll()) {
    error = toString(std::move(fault));
    return false;
  }
  SmallVector<char, 0> bitcode;
  raw_svector_ostream bitcodeStream(bitcode);
  WriteBitcodeToFile(*module, bitcodeStream);

  const llspv_detail::Result result(llspv_to_spirv(options.get(), bitcode.data(), bitcode.size()));
  if (!llspv_detail::succeeded(result, error)) return false;
  const StringRef spirv = llspv_detail::dataOf(result);
  if (out.write(spirv.data(), static_cast<std::streamsize>(spirv.size())).flush()) return true;
  error = "cannot write the SPIR-V module to the stream";
  return false;
}

// Reads SPIR-V into a new module, which the caller deletes. After a failure `module` is null.
static inline bool readSpirv(LLVMContext &context, const SPIRV::TranslatorOpts &opts, std::istream &in, Module *&module,
                             std::string &error) {
  module = nullptr;
  const std::string spirv = llspv_detail::readToEnd(in);
  const llspv_detail::Options options(llspv_options_new());
  if (!llspv_detail::set(options, "llvm-version", std::to_string(llspv_detail::releaseFor(context)), error) ||
      !llspv_detail::setAll(options, opts, error) ||
      !llspv_detail::specialize(options, opts.llspvSpecValues(), spirv, error))
    return false;

  const llspv_detail::Result result(llspv_to_llvm(options.get(), spirv.data(), spirv.size()));
  if (!llspv_detail::succeeded(result, error)) return false;
  auto parsed = parseBitcodeFile(MemoryBufferRef(llspv_detail::dataOf(result), ""), context);
  if (!parsed) {
    error = "LLVM cannot read the translated module: " + toString(parsed.takeError());
    return false;
  }
  module = parsed->release();
  return true;
}

// Without options, every extension is allowed.
static inline bool writeSpirv(Module *module, std::ostream &out, std::string &error) {
  return writeSpirv(module, llspv_detail::withAllExtensions(), out, error);
}

static inline bool readSpirv(LLVMContext &context, std::istream &in, Module *&module, std::string &error) {
  return readSpirv(context, llspv_detail::withAllExtensions(), in, module, error);
}

// Appends the module's specialisation constants to `constants`. False if the module cannot be read.
static inline bool getSpecConstInfo(std::istream &in, std::vector<SpecConstInfoTy> &constants) {
  const std::string spirv = llspv_detail::readToEnd(in);
  const llspv_detail::Result list(llspv_list_spec_constants(spirv.data(), spirv.size()));
  size_t index = 0;
  for (const llspv_spec_constant &constant : llspv_detail::constantsOf(list)) {
    const char *type = llspv_result_spec_constant_type(list.get(), index++);
    constants.push_back({constant.id, static_cast<uint32_t>(constant.size), type});
  }
  return llspv_result_status(list.get()) == LLSPV_STATUS_SUCCESS;
}

// The same, as pairs of an id and a size, which is what clients of LLVM 15 ask for.
static inline bool getSpecConstInfo(std::istream &in, std::vector<std::pair<uint32_t, uint32_t>> &constants) {
  std::vector<SpecConstInfoTy> found;
  const bool succeeded = getSpecConstInfo(in, found);
  for (const SpecConstInfoTy &constant : found) constants.emplace_back(constant.ID, constant.Size);
  return succeeded;
}

} // namespace llspv_stand_in
} // namespace llvm

#endif
