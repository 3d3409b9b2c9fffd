//! Compiles, links and builds a program for one device.

use std::sync::Arc;

use llspv::emulation::record::Record;
use llspv::{Input, ToSpirv};
use opencl_sys::*;

use super::binary::{Binary, Kind};
use super::executable::Executable;
use super::options::Options;
use crate::device;
use crate::driver::{self, Answer, Context, Device, Owned, Result};

/// What a program has for one of its devices. Each step that fails gives `CL_BUILD_PROGRAM_FAILURE`, or a driver's error.
pub struct Target {
    pub device: Device,
    status: cl_build_status,
    options: String,
    log: String,
    /// What was compiled, linked as a library, or loaded.
    pub binary: Option<Arc<Binary>>,
    pub executable: Option<Arc<Executable>>,
}

impl Target {
    pub fn new(device: Device, binary: Option<Binary>) -> Self {
        let (options, log) = Default::default();
        Self { device, status: CL_BUILD_NONE, options, log, binary: binary.map(Arc::new), executable: None }
    }

    /// Does one step, and notes how it went for the queries.
    pub fn attempt<T>(&mut self, options: &str, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.retire();
        (self.options, self.log) = (options.to_owned(), String::new());
        let outcome = step(self);
        self.status = if outcome.is_ok() { CL_BUILD_SUCCESS } else { CL_BUILD_ERROR };
        outcome
    }

    fn retire(&mut self) {
        self.executable.take().into_iter().for_each(Executable::retire);
    }

    pub fn was_attempted(&self) -> bool {
        self.status != CL_BUILD_NONE
    }

    fn fail(&mut self, message: impl std::fmt::Display) -> driver::Status {
        self.log += &format!("{}\n", message.to_string().trim_end());
        CL_BUILD_PROGRAM_FAILURE
    }

    fn translate(&mut self, modules: &[&[u8]], translation: &ToSpirv) -> Result<Vec<u8>> {
        let names = (1..=modules.len()).map(|number| match modules.len() {
            1 => "the program".to_owned(),
            _ => format!("program {number}"),
        });
        let names: Vec<String> = names.collect();
        let inputs: Vec<Input> =
            names.iter().zip(modules).map(|(name, bytes)| Input { name, bytes }).collect();
        let output = llspv::link(&inputs, translation);
        output.map(Vec::from).map_err(|error| self.fail(error.report("the program", false)))
    }

    fn fitting(&mut self, translation: ToSpirv) -> Result<ToSpirv> {
        let profile = llspv::Device::from_queries(&self.device);
        Ok(translation.device(profile.map_err(|error| self.fail(error))?))
    }

    /// Joins modules as an object or a library, which stays portable SPIR-V until it is part of an executable.
    pub fn join(
        &mut self,
        kind: Kind,
        modules: &[&[u8]],
        translation: &ToSpirv,
        options: Options,
    ) -> Result<()> {
        self.binary = None;
        let code = self.translate(modules, translation)?;
        self.binary = Some(Arc::new(Binary { kind, options, record: Record::default(), code }));
        Ok(())
    }

    pub fn build_modules(
        &mut self,
        context: Context,
        modules: &[&[u8]],
        translation: ToSpirv,
        options: Options,
    ) -> Result<()> {
        let translation = self.fitting(translation)?.for_layer(true);
        let fitted = self.translate(modules, &translation)?;
        let record = Record::of_module(&fitted).map_err(|error| self.fail(error))?;
        let program = self.load(context.program_of_il(&fitted))?;
        self.finish(program, options, record)
    }

    pub fn build_binary(&mut self, context: Context, binary: &Binary, options: &Options) -> Result<()> {
        let options = options.for_linked(&[&binary.options]);
        if binary.kind != Kind::Executable {
            return self.build_modules(context, &[&binary.code], ToSpirv::new(), options);
        }
        let program = self.load(context.program_of_binary(self.device, &binary.code))?;
        self.finish(program, options, binary.record.clone())
    }

    /// An object that the driver can link with its own. Nothing can be hidden in such a program, so it is only fitted.
    pub fn for_driver(&mut self, context: Context, object: &Binary) -> Result<Owned<driver::Program>> {
        let translation = self.fitting(ToSpirv::new())?;
        let fitted = self.translate(&[&object.code], &translation)?;
        let program = self.load(context.program_of_il(&fitted))?;
        let compiled = program.compile(self.device, &self.driver_options(&object.options));
        self.take_log(*program);
        compiled.map(|()| program)
    }

    fn load(&mut self, program: Result<Owned<driver::Program>>) -> Result<Owned<driver::Program>> {
        program.map_err(|status| {
            self.fail(format_args!("error: the driver refuses the fitted program, with error {status}"))
        })
    }

    fn driver_options(&self, options: &Options) -> String {
        if device::emulates_enqueue(self.device) { options.without_opencl_2() } else { options.to_string() }
    }

    fn take_log(&mut self, program: driver::Program) {
        self.log += &program.build_info(self.device, CL_PROGRAM_BUILD_LOG).unwrap_or_default().text();
    }

    fn finish(&mut self, program: Owned<driver::Program>, options: Options, record: Record) -> Result<()> {
        let built = program.build(self.device, &self.driver_options(&options));
        self.take_log(*program);
        built?;
        let mut executable = Executable::new(program, self.device, options, record).map_err(|status| {
            self.fail(format_args!(
                "error: the driver cannot prepare the added kernels or variables, with error {status}"
            ))
        })?;
        let initialized = executable.initialize();
        initialized.map_err(|failure| {
            self.fail(format_args!("error: the program's constructors failed: {failure}"))
        })?;
        self.executable = Some(Arc::new(executable));
        Ok(())
    }

    /// Empty if there is none.
    pub fn encoded(&self) -> Result<Vec<u8>> {
        match &self.executable {
            Some(executable) => executable.binary(),
            None => Ok(self.binary.as_ref().map(|binary| binary.encode()).unwrap_or_default()),
        }
    }

    pub fn info(&self, name: cl_program_build_info) -> Result<Answer> {
        Ok(match (name, &self.executable) {
            (CL_PROGRAM_BUILD_STATUS, _) => Answer::of(self.status),
            (CL_PROGRAM_BUILD_OPTIONS, _) => Answer::of_text(&self.options),
            (CL_PROGRAM_BUILD_LOG, _) => Answer::of_text(&self.log),
            (CL_PROGRAM_BINARY_TYPE, None) => Answer::of(
                self.binary.as_ref().map_or(CL_PROGRAM_BINARY_TYPE_NONE, |it| it.kind.binary_type()),
            ),
            (CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, None) => Answer::of(0_usize),
            (CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, Some(it)) if it.record.variable_bytes > 0 => {
                Answer::of(it.record.variable_bytes as usize)
            }
            (_, Some(executable)) => executable.program.build_info(self.device, name)?,
            (_, None) => return Err(CL_INVALID_VALUE),
        })
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        self.retire();
    }
}
