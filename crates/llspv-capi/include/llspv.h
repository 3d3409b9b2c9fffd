/* llspv's C library. Generated from crates/llspv-capi; docs/library.md explains it. */

#ifndef LLSPV_H
#define LLSPV_H

#include <stddef.h>
#include <stdint.h>

// How a call ended. Later versions may add kinds of failure.
typedef enum llspv_status {
  LLSPV_STATUS_SUCCESS = 0,
  // The input breaks the rules of its format.
  LLSPV_STATUS_INVALID = 1,
  // The input is sound, but the output cannot express it, at least not with these options.
  LLSPV_STATUS_UNSUPPORTED = 2,
  // The input is past one of llspv's limits.
  LLSPV_STATUS_LIMIT = 3,
  // llspv broke one of its own rules.
  LLSPV_STATUS_BUG = 4,
} llspv_status;

// Options for both directions.
typedef struct llspv_options llspv_options;

// The output of a call, or its error. It owns all that its accessors give.
typedef struct llspv_result llspv_result;

// One of the inputs of `llspv_link`.
typedef struct llspv_input {
  // What reports call it, or NULL for its number.
  const char *name;
  // LLVM IR or SPIR-V, in any form.
  const void *data;
  size_t size;
} llspv_input;

// `clGetPlatformInfo` or `clGetDeviceInfo`.
typedef int32_t (*GetInfo)(void *object, uint32_t query, size_t size, void *value, size_t *size_out);

// A constant that `llspv_options_specialize` can set.
typedef struct llspv_spec_constant {
  uint32_t id;
  // In bytes.
  size_t size;
} llspv_spec_constant;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.2.0". The string is never freed.
const char *llspv_version(void);

// Translates LLVM text or bitcode to SPIR-V. With the option `device`, `only-kernels` or `strip-debug`, the input may be
// SPIR-V too. The caller frees the result, which is never NULL.
//
// # Safety
// `input` points to `size` bytes. `options` is NULL, for the defaults, or is not changed meanwhile.
struct llspv_result *llspv_to_spirv(const struct llspv_options *options,
                                    const void *input,
                                    size_t size);

// Joins any mix of LLVM IR and SPIR-V into one SPIR-V module. The caller frees the result, which is never NULL.
//
// # Safety
// `inputs` points to `count` inputs, each with `size` bytes of data. `options` is as for `llspv_to_spirv`.
struct llspv_result *llspv_link(const struct llspv_options *options,
                                const struct llspv_input *inputs,
                                size_t count);

// Translates SPIR-V to LLVM IR. The caller frees the result, which is never NULL.
//
// # Safety
// As for `llspv_to_spirv`.
struct llspv_result *llspv_to_llvm(const struct llspv_options *options, const void *input, size_t size);

// Checks a SPIR-V module's device-side enqueue operands. The first fault is the result's error.
//
// # Safety
// `input` points to `size` bytes.
struct llspv_result *llspv_check_enqueue(const void *input, size_t size);

// Lists a SPIR-V module's specialisation constants, for `llspv_result_spec_constants`.
//
// # Safety
// `input` points to `size` bytes.
struct llspv_result *llspv_list_spec_constants(const void *input, size_t size);

// Reads what a SPIR-V module declares, for `llspv_result_capability` and `llspv_result_extension`.
//
// # Safety
// `input` points to `size` bytes.
struct llspv_result *llspv_describe(const void *input, size_t size);

// Gives the text of a profile file for a `cl_device_id`. The caller frees the result, which is never NULL.
//
// # Safety
// The functions are `clGetPlatformInfo` and `clGetDeviceInfo`, and `device` is one that they know.
struct llspv_result *llspv_describe_device(GetInfo get_platform_info, GetInfo get_device_info, void *device);

// As the option `device`, for the text of a profile. Gives NULL or a complaint, as `llspv_options_set` does.
//
// # Safety
// `profile` points to `size` bytes.
const char *llspv_options_set_profile(struct llspv_options *options, const void *profile, size_t size);

// Fails if the options' device lacks anything that a SPIR-V module needs as it stands.
//
// # Safety
// `input` points to `size` bytes.
struct llspv_result *llspv_check_device(const struct llspv_options *options, const void *input, size_t size);

// New options, with the command line's defaults. The caller frees them.
struct llspv_options *llspv_options_new(void);

// Sets an option as `--NAME=VALUE` does on the command line; `format` is `binary` or `text`.
// Gives NULL, or else a complaint that lasts until the options are next set or freed.
//
// # Safety
// `name` and `value` are strings that end in a zero byte.
const char *llspv_options_set(struct llspv_options *options, const char *name, const char *value);

// For SPIR-V input: gives the specialisation constant `id`, of `size` bytes, the low bytes of `bits`.
void llspv_options_specialize(struct llspv_options *options, uint32_t id, size_t size, uint64_t bits);

// Frees options. NULL is allowed.
void llspv_options_free(struct llspv_options *options);

// How the call ended.
enum llspv_status llspv_result_status(const struct llspv_result *result);

// The output, with its length in bytes in `size`. After a failure it is empty. Text has no terminator.
const void *llspv_result_data(const struct llspv_result *result, size_t *size);

// What `llspv_list_spec_constants` found, with their number in `count`.
const struct llspv_spec_constant *llspv_result_spec_constants(const struct llspv_result *result,
                                                              size_t *count);

// The type of the constant at `index` in that list, such as "i32" or "f64"; a boolean is "i1". NULL past the list's end.
const char *llspv_result_spec_constant_type(const struct llspv_result *result,
                                            size_t index);

// The capability at `index` of those that `llspv_describe` found, such as "Kernel". NULL past the last.
const char *llspv_result_capability(const struct llspv_result *result, size_t index);

// The extension at `index` of those that `llspv_describe` found. NULL past the last.
const char *llspv_result_extension(const struct llspv_result *result, size_t index);

// The report of a failure, for a person to read, in UTF-8. After a success it is empty.
const char *llspv_result_report(const struct llspv_result *result);

// The line and column of a failure in text input, each from 1; otherwise both are 0.
void llspv_result_place(const struct llspv_result *result, size_t *line, size_t *column);

// Frees a result. NULL is allowed.
void llspv_result_free(struct llspv_result *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LLSPV_H */
