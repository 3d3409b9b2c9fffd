// A client of the stand-in for LLVMSPIRVLib, written as drivers are. scripts/test-c-library runs it.
#undef NDEBUG
#include <cassert>
#include <cstring>
#include <sstream>

#include <LLVMSPIRVLib/LLVMSPIRVLib.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

using SPIRV::ExtensionID;
using SPIRV::TranslatorOpts;
using SPIRV::VersionNumber;

static const char KERNEL[] = R"(
  declare spir_func i64 @_Z13get_global_idj(i32)
  declare spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1), i32)
  define spir_kernel void @count(ptr addrspace(1) %counts, float %x) !kernel_arg_type !0 {
    %slot = alloca float
    %product = fmul float %x, %x
    %sum = fadd float %product, %x
    store float %sum, ptr %slot
    %loaded = load float, ptr %slot
    %step = fptosi float %loaded to i32
    %id = call spir_func i64 @_Z13get_global_idj(i32 0)
    %place = getelementptr i32, ptr addrspace(1) %counts, i64 %id
    call spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1) %place, i32 %step)
    ret void
  }
  !0 = !{!"tally*", !"float"})";

static const char NEEDS_EXTENSION[] = R"(
  declare spir_func i32 @_Z23intel_sub_group_shufflejj(i32, i32)
  define spir_func i32 @first(i32 %own) {
    %first = call spir_func i32 @_Z23intel_sub_group_shufflejj(i32 %own, i32 0)
    ret i32 %first
  })";

static const char WITH_DEBUG_INFO[] = R"(
  define spir_func void @idle() !dbg !2 { ret void, !dbg !4 }
  !llvm.dbg.cu = !{!0}
  !llvm.module.flags = !{!5}
  !0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
  !1 = !DIFile(filename: "idle.cl", directory: "/")
  !2 = distinct !DISubprogram(name: "idle", file: !1, line: 3, type: !3, spFlags: DISPFlagDefinition, unit: !0)
  !3 = !DISubroutineType(types: !{null})
  !4 = !DILocation(line: 41, scope: !2)
  !5 = !{i32 2, !"Debug Info Version", i32 3})";

static bool has(const std::string &text, const char *part) { return text.find(part) != std::string::npos; }

static std::unique_ptr<llvm::Module> parse(const std::string &text, llvm::LLVMContext &context) {
  llvm::SMDiagnostic diagnostic;
  auto module = llvm::parseAssemblyString("target triple = \"spir64\"\n" + text, diagnostic, context);
  assert(module);
  return module;
}

static std::string print(const llvm::Module &module) {
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

// The SPIR-V, or else the error.
static std::string forward(const char *text, const TranslatorOpts &options = {}) {
  llvm::LLVMContext context;
  const auto module = parse(text, context);
  const std::string before = print(*module);
  std::ostringstream out;
  std::string error;
  const bool succeeded = llvm::writeSpirv(module.get(), options, out, error);
  assert(succeeded == error.empty() && succeeded != out.str().empty() && print(*module) == before);
  return succeeded ? out.str() : "failed: " + error;
}

static std::string assembly(const char *text, TranslatorOpts options) {
  options.llspvSet("format", "text");
  return forward(text, options);
}

// The text of the module, or else the error.
static std::string reverse(const std::string &spirv, const TranslatorOpts &options = {},
                           llvm::LLVMContext &&context = llvm::LLVMContext()) {
  std::istringstream in(spirv);
  in.exceptions(std::ios::failbit | std::ios::eofbit);
  llvm::Module *module;
  std::string error;
  if (!readSpirv(context, options, in, module, error)) {
    assert(!module);
    return "failed: " + error;
  }
  const std::unique_ptr<llvm::Module> owner(module);
  assert(!llvm::verifyModule(*module, &llvm::errs()));
  return print(*module);
}

static void builtinsComeBackAsAsked() {
  const std::string spirv = forward(KERNEL);
  assert(spirv.compare(0, 4, "\x03\x02\x23\x07") == 0);
  assert(has(reverse(spirv), "atomic_add"));
  assert(has(reverse(spirv), LLVM_VERSION_MAJOR == 15 ? "@count(i32 addrspace(1)*" : "@count(ptr addrspace(1)"));
  TranslatorOpts options;
  options.setDesiredBIsRepresentation(SPIRV::BIsRepresentation::OpenCL20);
  assert(has(reverse(spirv, options), "atomic_fetch_add_explicit"));
  options.setDesiredBIsRepresentation(SPIRV::BIsRepresentation::SPIRVFriendlyIR);
  assert(has(reverse(spirv, options), "__spirv_AtomicIAdd"));
  options.setBuiltinFormat(SPIRV::BuiltinFormat::Global);
  assert(has(reverse(spirv, options), "@__spirv_BuiltInGlobalInvocationId = "));
}

static void theContextChoosesItsPointers() {
#if LLVM_VERSION_MAJOR <= 16
  for (const bool opaque : {false, true}) {
    llvm::LLVMContext context;
    context.setOpaquePointers(opaque);
    assert(has(reverse(forward(KERNEL), {}, std::move(context)), "@count(ptr") == opaque);
  }
#endif
}

static void extensionsAreAllowedInBothDirections() {
  assert(has(forward(NEEDS_EXTENSION), "spirv-ext=+SPV_INTEL_subgroups"));
  TranslatorOpts::ExtensionsStatusMap statuses;
#define EXT(NAME) statuses.insert(std::make_pair(ExtensionID::NAME, !strcmp(#NAME, "SPV_INTEL_subgroups")));
#include <LLVMSPIRVLib/LLVMSPIRVExtensions.inc>
#undef EXT
  const TranslatorOpts named(VersionNumber::SPIRV_1_2, statuses);
  const std::string spirv = forward(NEEDS_EXTENSION, named);
  assert(has(reverse(spirv, named), "define spir_func i32 @first"));
  assert(has(reverse(spirv), "spirv-ext=+SPV_INTEL_subgroups"));

  TranslatorOpts all;
  all.enableAllExtensions();
  assert(forward(NEEDS_EXTENSION, all) == spirv);
  all.setAllowedToUseExtension(ExtensionID::SPV_INTEL_subgroups, false);
  assert(has(forward(NEEDS_EXTENSION, all), "failed: "));

  llvm::LLVMContext context;
  std::stringstream stream;
  std::string error;
  llvm::Module *module;
  assert(llvm::writeSpirv(parse(NEEDS_EXTENSION, context).get(), stream, error) && stream.str() == spirv);
  assert(llvm::readSpirv(context, stream, module, error) && module->getFunction("first"));
  delete module;
}

static void aReportListsWhatIsDeclared() {
  std::istringstream in(forward(NEEDS_EXTENSION, {VersionNumber::SPIRV_1_0, {{ExtensionID::SPV_INTEL_subgroups, true}}}));
  const auto report = SPIRV::getSpirvReport(in);
  assert(report && report->Extensions == std::vector<std::string>{"SPV_INTEL_subgroups"});
  assert(llvm::is_contained(SPIRV::formatSpirvReport(*report).Capabilities, "SubgroupShuffleINTEL"));
  std::istringstream nonsense("nonsense");
  assert(!SPIRV::getSpirvReport(nonsense));
}

static void theVersionIsACap() {
  std::string spirv = forward(KERNEL, VersionNumber::SPIRV_1_0);
  assert(spirv[5] == 0);
  spirv[5] = 3;
  assert(has(reverse(spirv, VersionNumber::SPIRV_1_2), "spirv-max-version=1.3"));
  assert(has(reverse(spirv, VersionNumber::SPIRV_1_3), "@count"));
  assert(has(forward(KERNEL, static_cast<VersionNumber>(0)), "failed: spirv-max-version=0.0"));
}

static void constantsAreListedAndSet() {
  const std::string spirv = forward(R"(
    declare i1 @_Z20__spirv_SpecConstantib(i32, i1)
    declare i16 @_Z20__spirv_SpecConstantis(i32, i16)
    declare i64 @_Z20__spirv_SpecConstantil(i32, i64)
    declare float @_Z20__spirv_SpecConstantif(i32, float)
    declare void @use(i1, i16, i64, float)
    define void @constants() {
      %flag = call i1 @_Z20__spirv_SpecConstantib(i32 1, i1 false)
      %short = call i16 @_Z20__spirv_SpecConstantis(i32 2, i16 9)
      %long = call i64 @_Z20__spirv_SpecConstantil(i32 3, i64 9)
      %float = call float @_Z20__spirv_SpecConstantif(i32 4, float 9.0)
      call void @use(i1 %flag, i16 %short, i64 %long, float %float)
      ret void
    })");
  std::istringstream in(spirv), nonsense("nonsense");
  std::vector<llvm::SpecConstInfoTy> constants;
  assert(getSpecConstInfo(in, constants) && !getSpecConstInfo(nonsense, constants));
  std::ostringstream list;
  for (const auto &constant : constants) list << constant.ID << ':' << constant.Type << ':' << constant.Size << ' ';
  assert(list.str() == "1:i1:1 2:i16:2 3:i64:8 4:f32:4 ");
  std::vector<std::pair<uint32_t, uint32_t>> sizes;
  assert(llvm::getSpecConstInfo(in.seekg(0), sizes) && sizes == decltype(sizes)({{1, 1}, {2, 2}, {3, 8}, {4, 4}}));

  TranslatorOpts options;
  options.setSpecConst(1, 1);
  options.setSpecConst(3, 1ull << 40);
  options.setSpecConst(4, 0x3f000000);
  options.setSpecConst(99, 0);
  assert(has(reverse(spirv, options), "@use(i1 true, i16 9, i64 1099511627776, float 5.000000e-01)"));
}

static void eachSetterHasItsEffect() {
  TranslatorOpts options;
  assert(has(assembly(KERNEL, options), "OpVariable") && has(assembly(KERNEL, options), "OpStore"));
  options.setMemToRegEnabled(true);
  assert(has(assembly(KERNEL, options), "OpFMul") && !has(assembly(KERNEL, options), "OpStore"));

  options.setFPContractMode(SPIRV::FPContractMode::Off);
  assert(has(assembly(KERNEL, options), "ContractionOff"));
  options.setFPContractMode(SPIRV::FPContractMode::Fast);
  assert(has(assembly(KERNEL, options), "OpFMul") && !has(assembly(KERNEL, options), "ContractionOff"));

  assert(!has(forward(KERNEL, options), "tally*") && !has(reverse(forward(KERNEL), options), "kernel_arg_name"));
  options.setPreserveOCLKernelArgTypeMetadataThroughString(true);
  options.enableGenArgNameMD();
  assert(has(forward(KERNEL, options), "tally*") && has(reverse(forward(KERNEL), options), "kernel_arg_name"));

  options.setPreserveAuxData(true);
  assert(has(forward(KERNEL, options), "NonSemantic.AuxData"));

  options.setAllowExtraDIExpressionsEnabled(true);
  options.setEmitFunctionPtrAddrSpace(true);
  assert(has(reverse(forward(KERNEL), options), "@count"));

  const char *unknown = "declare void @llvm.genx.wait() define void @idle() { call void @llvm.genx.wait() ret void }";
  options.setSPIRVAllowUnknownIntrinsics({"llvm.other.", "llvm.genx."});
  assert(has(assembly(unknown, options), "\"llvm.genx.wait\" Import"));
  options.setSPIRVAllowUnknownIntrinsics({"llvm.other."});
  assert(has(forward(unknown, options), "failed: "));
}

static void debugInformationHasTheFormAskedFor() {
  using Form = SPIRV::DebugInfoEIS;
  const std::map<Form, const char *> sets = {
      {Form::SPIRV_Debug, "SPIRV.debug"},
      {Form::OpenCL_DebugInfo_100, "OpenCL.DebugInfo.100"},
      {Form::NonSemantic_Shader_DebugInfo_100, "NonSemantic.Shader.DebugInfo.100"},
      {Form::NonSemantic_Shader_DebugInfo_200, "NonSemantic.Shader.DebugInfo.200"},
  };
  for (const auto &set : sets) {
    TranslatorOpts options;
    options.enableAllExtensions();
    options.setDebugInfoEIS(set.first);
    const std::string spirv = forward(WITH_DEBUG_INFO, options);
    assert(has(spirv, set.second) && has(reverse(spirv, options), "!DILocation(line: 41"));
  }
}

static void faultsOfStreamsAreErrors() {
  assert(has(reverse(""), "empty"));
  assert(has(reverse(forward(KERNEL).substr(0, 101)), "failed: "));
  llvm::LLVMContext context;
  std::ostream closed(nullptr);
  std::string error;
  assert(!llvm::writeSpirv(parse(KERNEL, context).get(), closed, error) && has(error, "stream"));
}

int main() {
  builtinsComeBackAsAsked();
  theContextChoosesItsPointers();
  extensionsAreAllowedInBothDirections();
  aReportListsWhatIsDeclared();
  theVersionIsACap();
  constantsAreListedAndSet();
  eachSetterHasItsEffect();
  debugInformationHasTheFormAskedFor();
  faultsOfStreamsAreErrors();
}
