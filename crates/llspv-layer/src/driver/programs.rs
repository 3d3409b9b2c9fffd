//! Programs and kernels.

use std::ffi::CString;
use std::ptr::{self, null, null_mut};

use bytemuck::Pod;
use opencl_sys::*;

use super::{Answer, Context, Device, Kernel, Object, Owned, Program, Result, call, check, create, query};

fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| CL_INVALID_VALUE)
}

impl Context {
    /// A program that is never built, for its handle.
    pub fn blank_program(self) -> Result<Owned<Program>> {
        create!(clCreateProgramWithSource(self.raw(), 1, &mut c" ".as_ptr(), null()))
    }

    pub fn program_of_il(self, il: &[u8]) -> Result<Owned<Program>> {
        create!(clCreateProgramWithIL(self.raw(), il.as_ptr().cast(), il.len()))
    }

    pub fn program_of_binary(self, device: Device, binary: &[u8]) -> Result<Owned<Program>> {
        create!(clCreateProgramWithBinary(
            self.raw(),
            1,
            &device.raw(),
            &binary.len(),
            &mut binary.as_ptr(),
            null_mut()
        ))
    }
}

impl Program {
    pub fn build(self, device: Device, options: &str) -> Result<()> {
        let options = c_string(options)?;
        check(call!(clBuildProgram(self.raw(), 1, &device.raw(), options.as_ptr(), None, null_mut())))
    }

    pub fn compile(self, device: Device, options: &str) -> Result<()> {
        let (device, options) = (device.raw(), c_string(options)?);
        check(call!(clCompileProgram(
            self.raw(),
            1,
            &device,
            options.as_ptr(),
            0,
            null(),
            null_mut(),
            None,
            null_mut()
        )))
    }

    pub fn build_info(self, device: Device, name: cl_program_build_info) -> Result<Answer> {
        query!(clGetProgramBuildInfo(self.raw(), device.raw(), name))
    }

    pub fn binary(self, device: Device) -> Result<Vec<u8>> {
        let sizes: Vec<usize> = self.info(CL_PROGRAM_BINARY_SIZES)?.list();
        let mut binaries: Vec<Vec<u8>> = sizes.into_iter().map(|size| vec![0; size]).collect();
        let mut places: Vec<*mut u8> = binaries.iter_mut().map(Vec::as_mut_ptr).collect();
        let size = size_of_val(&places[..]);
        check(call!(clGetProgramInfo(
            self.raw(),
            CL_PROGRAM_BINARIES,
            size,
            places.as_mut_ptr().cast(),
            null_mut()
        )))?;
        let devices: Vec<Device> = self.info(CL_PROGRAM_DEVICES)?.list();
        devices.into_iter().zip(binaries).find(|it| it.0 == device).map(|it| it.1).ok_or(CL_INVALID_DEVICE)
    }

    pub fn kernel(self, name: &str) -> Result<Owned<Kernel>> {
        let name = c_string(name)?;
        create!(clCreateKernel(self.raw(), name.as_ptr()))
    }
}

impl Kernel {
    /// A new kernel with the same arguments.
    pub fn duplicate(self) -> Result<Owned<Kernel>> {
        create!(clCloneKernel(self.raw()))
    }

    pub fn set<T: Pod>(self, index: usize, value: T) -> Result<()> {
        check(call!(clSetKernelArg(self.raw(), index as u32, size_of::<T>(), (&raw const value).cast())))
    }

    pub fn set_local(self, index: usize, size: usize) -> Result<()> {
        check(call!(clSetKernelArg(self.raw(), index as u32, size, null())))
    }

    pub fn set_shared(self, index: usize, address: usize) -> Result<()> {
        check(call!(clSetKernelArgSVMPointer(
            self.raw(),
            index as u32,
            ptr::with_exposed_provenance(address)
        )))
    }

    pub fn set_exec_info(self, name: cl_kernel_exec_info, value: &[u8]) -> Result<()> {
        let aligned: Vec<u64> = bytemuck::pod_collect_to_vec(value);
        check(call!(clSetKernelExecInfo(self.raw(), name, value.len(), aligned.as_ptr().cast())))
    }

    pub fn group_info<T: Pod>(self, device: Device, name: cl_kernel_work_group_info) -> Result<T> {
        query!(clGetKernelWorkGroupInfo(self.raw(), device.raw(), name))?.value()
    }

    /// For a work-group that is one row of this length.
    pub fn sub_group_info(self, device: Device, name: cl_kernel_sub_group_info, row: usize) -> Result<usize> {
        query!(clGetKernelSubGroupInfo(
            self.raw(),
            device.raw(),
            name,
            size_of::<usize>(),
            (&raw const row).cast()
        ))?
        .value()
    }
}
