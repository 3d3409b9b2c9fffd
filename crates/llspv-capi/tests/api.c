/* Uses every function of the library once. scripts/test-c-library runs it under valgrind. */
#define _GNU_SOURCE
#include <assert.h>
#include <llspv.h>
#include <string.h>

static const char MODULE[] =
    "declare i32 @_Z20__spirv_SpecConstantii(i32, i32)\n"
    "define i32 @answer() {\n"
    "  %value = call i32 @_Z20__spirv_SpecConstantii(i32 7, i32 1)\n"
    "  ret i32 %value\n"
    "}\n";

static void failures_say_where_and_why(void) {
  llspv_result *result = llspv_to_spirv(NULL, "\n  nonsense", 11);
  size_t line, column, size;
  llspv_result_place(result, &line, &column);
  llspv_result_data(result, &size);
  assert(llspv_result_status(result) == LLSPV_STATUS_INVALID && line == 2 && column == 3 && size == 0);
  assert(strstr(llspv_result_report(result), "nonsense"));
  llspv_result_free(result);

  result = llspv_to_llvm(NULL, NULL, 0);
  assert(strstr(llspv_result_report(result), "empty"));
  llspv_result_free(result);
  llspv_result_free(NULL);
}

static void hints_name_options(void) {
  llspv_result *result = llspv_to_spirv(NULL, MODULE, strlen(MODULE));
  assert(strstr(llspv_result_report(result), "set the option triple=spirv64"));
  llspv_result_free(result);
}

static void options_are_those_of_the_program(void) {
  llspv_options *options = llspv_options_new();
  assert(!llspv_options_set(options, "mtriple", "spirv64"));
  assert(!llspv_options_set(options, "spirv-ext-inst", "OpenCL.std"));
  assert(!llspv_options_set(options, "spirv-text", "true"));
  assert(!llspv_options_set(options, "spec-const", "7:i32:5"));
  size_t size;
  llspv_result *spirv = llspv_to_spirv(options, MODULE, strlen(MODULE));
  const void *text = llspv_result_data(spirv, &size);
  assert(size > 10 && !memcmp(text, "119734787 ", 10));

  assert(!llspv_options_set(options, "format", "text"));
  llspv_result *llvm = llspv_to_llvm(options, text, size);
  text = llspv_result_data(llvm, &size);
  assert(memmem(text, size, "ret i32 5", 9));
  llspv_result_free(llvm);
  llspv_result_free(spirv);
  llspv_options_free(options);
}

static void inputs_of_both_formats_are_linked(void) {
  static const char KERNEL[] =
      "declare i32 @answer()\n"
      "define spir_kernel void @ask() {\n"
      "  call i32 @answer()\n"
      "  ret void\n"
      "}\n";
  llspv_options *options = llspv_options_new();
  assert(!llspv_options_set(options, "triple", "spirv64"));
  llspv_result *library = llspv_to_spirv(options, MODULE, strlen(MODULE));
  llspv_input inputs[] = {{"ask.ll", KERNEL, strlen(KERNEL)}, {NULL, NULL, 0}, {"answer.ll", MODULE, strlen(MODULE)}};
  inputs[1].data = llspv_result_data(library, &inputs[1].size);

  assert(!llspv_options_set(options, "only-kernels", "ask"));
  assert(!llspv_options_set(options, "strip-debug", "true"));
  const char *reports[] = {"ask.ll:3:3", "", "in both <input 2> and answer.ll"};
  for (size_t count = 1; count <= 3; count++) {
    llspv_result *linked = llspv_link(options, inputs, count);
    assert((llspv_result_status(linked) == LLSPV_STATUS_SUCCESS) == (count == 2));
    assert(strstr(llspv_result_report(linked), reports[count - 1]));
    llspv_result_free(linked);
  }
  llspv_result_free(library);
  llspv_options_free(options);
}

/* A device that answers only the query for its versions of SPIR-V. */
static int32_t get_info(void *object, uint32_t query, size_t size, void *value, size_t *size_out) {
  static const char VERSIONS[] = "SPIR-V_1.0 SPIR-V_1.2";
  (void)object;
  if (query != 0x105B) return -30;
  if (size_out) *size_out = sizeof VERSIONS;
  if (value) memcpy(value, VERSIONS, size);
  return 0;
}

static void a_device_is_described_and_checked_against(void) {
  static const char DOUBLES[] = "define double @zero() { ret double 0.0 }";
  size_t size;
  llspv_options *options = llspv_options_new();
  assert(!llspv_options_set(options, "triple", "spirv32"));
  llspv_result *spirv = llspv_to_spirv(options, DOUBLES, strlen(DOUBLES));

  llspv_result *profile = llspv_describe_device(get_info, get_info, options);
  const void *text = llspv_result_data(profile, &size);
  assert(memmem(text, size, "spirv-version = \"1.2\"", 21));
  assert(strstr(llspv_options_set_profile(options, "format = 9", 10), "format 9"));
  assert(!llspv_options_set_profile(options, text, size));

  const void *words = llspv_result_data(spirv, &size);
  llspv_result *refused = llspv_check_device(options, words, size);
  assert(strstr(llspv_result_report(refused), "doubles"));
  assert(!llspv_options_set(options, "device", "pocl"));
  llspv_result *accepted = llspv_check_device(options, words, size);
  assert(llspv_result_status(accepted) == LLSPV_STATUS_SUCCESS);

  llspv_result_free(accepted);
  llspv_result_free(refused);
  llspv_result_free(profile);
  llspv_result_free(spirv);
  llspv_options_free(options);
}

int main(void) {
  assert(strchr(llspv_version(), '.'));
  failures_say_where_and_why();
  hints_name_options();
  options_are_those_of_the_program();
  inputs_of_both_formats_are_linked();
  a_device_is_described_and_checked_against();

  llspv_options *options = llspv_options_new();
  assert(strstr(llspv_options_set(options, "spirv-max-version", "9"), "1.6"));
  assert(strstr(llspv_options_set(options, "colour", "red"), "no such option"));
  assert(strstr(llspv_options_set(options, "spirv-debug-info-version", "dwarf"), "ocl-100"));
  assert(!llspv_options_set(options, "spirv-allow-extra-diexpressions", "true"));
  assert(!llspv_options_set(options, "spirv-preserve-auxdata", "false"));
  assert(!llspv_options_set(options, "triple", "spirv64"));
  llspv_result *spirv = llspv_to_spirv(options, MODULE, strlen(MODULE));
  assert(llspv_result_status(spirv) == LLSPV_STATUS_SUCCESS);
  size_t size, count, length;
  const void *words = llspv_result_data(spirv, &size);

  llspv_result *check = llspv_check_enqueue(words, size);
  assert(llspv_result_status(check) == LLSPV_STATUS_SUCCESS);

  llspv_result *description = llspv_describe(words, size);
  assert(!strcmp(llspv_result_capability(description, 0), "Addresses") && !llspv_result_extension(description, 0));
  llspv_result_free(description);

  llspv_result *list = llspv_list_spec_constants(words, size);
  const llspv_spec_constant *constants = llspv_result_spec_constants(list, &count);
  assert(count == 1 && constants[0].id == 7 && constants[0].size == 4);
  assert(!strcmp(llspv_result_spec_constant_type(list, 0), "i32") && !llspv_result_spec_constant_type(list, 1));

  llspv_options_specialize(options, 7, 4, 42);
  assert(!llspv_options_set(options, "format", "text"));
  llspv_result *llvm = llspv_to_llvm(options, words, size);
  const void *text = llspv_result_data(llvm, &length);
  assert(memmem(text, length, "ret i32 42", 10));

  llspv_result_free(llvm);
  llspv_result_free(list);
  llspv_result_free(check);
  llspv_result_free(spirv);
  llspv_options_free(options);
}
