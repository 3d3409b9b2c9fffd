/* Translates LLVM IR with llspv, and runs its kernel `test(global uint *in, global uint *out)` on the first
 * OpenCL device:
 *
 *     cc run_kernel.c $(pkg-config --cflags --libs llspv OpenCL) -o run_kernel
 *     ./run_kernel squares.ll
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <llspv.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 8, MOST_INPUT = 1 << 20 };

static cl_int status;

static void check(const char *step) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "%s failed with status %d\n", step, status);
    exit(1);
  }
}

static llspv_result *translate(const char *path) {
  static char input[MOST_INPUT];
  FILE *file = fopen(path, "rb");
  size_t size = file ? fread(input, 1, sizeof input, file) : 0;
  if (!file || !feof(file)) {
    fprintf(stderr, "cannot read all of %s\n", path);
    exit(1);
  }
  fclose(file);

  llspv_options *options = llspv_options_new();
  llspv_options_set(options, "spirv-max-version", "1.2");
  llspv_result *result = llspv_to_spirv(options, input, size);
  llspv_options_free(options);
  if (llspv_result_status(result) != LLSPV_STATUS_SUCCESS) {
    fprintf(stderr, "%s\n", llspv_result_report(result));
    exit(1);
  }
  return result;
}

int main(int count, char **arguments) {
  if (count != 2) {
    fprintf(stderr, "usage: run_kernel FILE\n");
    return 2;
  }
  cl_platform_id platform;
  cl_device_id device;
  status = clGetPlatformIDs(1, &platform, NULL), check("finding a platform");
  status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), check("finding a device");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check("making a context");
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check("making a queue");
  const cl_queue_properties on_device[] = {
      CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0};
  cl_command_queue device_queue = clCreateCommandQueueWithProperties(context, device, on_device, &status);
  check("making a device queue");

  llspv_result *spirv = translate(arguments[1]);
  size_t size;
  const void *module = llspv_result_data(spirv, &size);
  cl_program program = clCreateProgramWithIL(context, module, size, &status);
  llspv_result_free(spirv);
  check("loading the module");
  status = clBuildProgram(program, 1, &device, "-cl-std=CL2.0", NULL, NULL), check("building the module");
  cl_kernel kernel = clCreateKernel(program, "test", &status);
  check("finding the kernel");

  cl_uint words[WORDS] = {1, 2, 3, 4, 5, 6, 7, 8};
  cl_mem buffers[2];
  for (cl_uint i = 0; i < 2; i++) {
    buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof words, words, &status);
    check("making a buffer");
    status = clSetKernelArg(kernel, i, sizeof buffers[i], &buffers[i]), check("passing a buffer");
  }
  const size_t one = 1;
  status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL), check("starting the kernel");
  status = clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, sizeof words, words, 0, NULL, NULL), check("reading");
  for (int i = 0; i < WORDS; i++) printf("%u%c", words[i], i + 1 < WORDS ? ' ' : '\n');

  clReleaseMemObject(buffers[0]);
  clReleaseMemObject(buffers[1]);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(device_queue);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}
