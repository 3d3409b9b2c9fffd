//! Runs passes over one module, and times, prints and verifies as it goes.

use std::fmt::Write;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use llspv_grammar::Profile;
use llspv_ir::{Body, Error, FuncId, Module, Result};

use crate::emulate::Kernels;
use crate::legalise::bodies;
use crate::legalise::context::Budget;
use crate::pass::with_prerequisites;
use crate::profile::contraction::Contraction;
use crate::symbols::only_kernels::KernelChoice;
use crate::{Changed, Pass};

/// What the user has asked of passes, beyond what the profile says.
#[derive(Clone, Debug, Default)]
pub struct PassOptions {
    /// An unknown intrinsic whose name starts with one of these stays a call. The empty prefix allows all.
    pub allowed_intrinsics: Vec<String>,
    /// Whether `llvm.fmuladd` becomes OpenCL's `mad`, rather than a multiplication and an addition.
    pub fmuladd_as_mad: bool,
    pub contraction: Contraction,
    pub promote_variables: bool,
    /// Whether LLVM IR has pointers to functions in an address space of their own.
    pub code_address_space: bool,
    /// With this, the module is a whole program, of which only these kernels are wanted.
    pub only_kernels: Option<KernelChoice>,
    pub strip_debug: bool,
    /// Whether llspv's OpenCL layer is to run the module, and can so provide what the device lacks.
    pub for_layer: bool,
    /// Whether enqueue instructions take values, as the specification says, rather than the pointers that drivers run.
    pub enqueue_operands_by_value: bool,
}

/// What is to be seen of passes as they run. Clones share what has been printed and timed.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    pub print_after: Vec<&'static str>,
    pub verify_each: bool,
    /// The one pass to run, after those that it needs.
    pub only: Option<&'static str>,
    pub printed: Arc<Mutex<String>>,
    pub times: Arc<Mutex<Vec<(&'static str, Duration)>>>,
}

impl Watch {
    pub fn time<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        let mut times = self.times.lock().unwrap_or_else(PoisonError::into_inner);
        match times.iter_mut().find(|(known, _)| *known == name) {
            Some((_, total)) => *total += start.elapsed(),
            None => times.push((name, start.elapsed())),
        }
        result
    }

    pub(crate) fn verifies(&self) -> bool {
        self.verify_each || cfg!(debug_assertions)
    }

    fn print_after(&self, name: &str, ir: impl std::fmt::Display) {
        if self.print_after.contains(&name) {
            let mut printed = self.printed.lock().unwrap_or_else(PoisonError::into_inner);
            writeln!(printed, "; After {name}\n{ir}").expect("a string takes any write");
        }
    }

    fn after_pass(&self, name: &str, module: &mut Module, changed: Changed) -> Result<()> {
        self.print_after(name, module.print());
        if changed == Changed::Yes && self.verifies() {
            llspv_ir::verify_between_passes(module).map_err(|error| broken_by(name, &error))?;
        }
        Ok(())
    }

    /// For one of the passes that legalise a body.
    pub(crate) fn after_body_pass(
        &self,
        name: &str,
        module: &Module,
        id: FuncId,
        body: &Body,
        changed: Changed,
    ) -> Result<()> {
        self.print_after(name, module.print_function(id, Some(body)));
        if changed == Changed::Yes && self.verifies() {
            llspv_ir::verify_body_between_passes(module, id, body)
                .map_err(|error| broken_by(name, &error))?;
        }
        Ok(())
    }
}

fn broken_by(pass: &str, error: &Error) -> Error {
    let broken = Error::bug(format_args!("the pass `{pass}` left invalid IR: {error}")).at(error.pos());
    match error.function() {
        Some((id, name)) => broken.in_function(id, name),
        None => broken,
    }
}

/// One module's way through a pipeline.
pub struct Session<'a> {
    pub profile: Profile,
    pub options: PassOptions,
    pub watch: &'a Watch,
    /// Counts from when the first pass that can expand code runs.
    pub(crate) budget: Option<Budget>,
    /// Those that were added or changed for the layer.
    pub(crate) kernels: Kernels,
    has_run_only_pass: bool,
}

impl<'a> Session<'a> {
    pub fn new(profile: Profile, options: PassOptions, watch: &'a Watch) -> Self {
        Self { profile, options, watch, budget: None, kernels: Kernels::default(), has_run_only_pass: false }
    }

    /// The IR as text, if one pass was to run alone.
    pub fn outcome_of_only_pass(&self, module: &Module) -> Result<Option<Vec<u8>>> {
        match &self.watch.only {
            None => Ok(None),
            Some(_) if self.has_run_only_pass => Ok(Some(module.print().to_string().into())),
            Some(name) => {
                Err(Error::unsupported(format_args!("the pass `{name}` is no part of this translation")))
            }
        }
    }

    /// Runs a step that another crate provides. All later passes need it.
    pub fn step(
        &mut self,
        name: &'static str,
        module: &mut Module,
        step: impl FnOnce(&mut Module) -> Result<()>,
    ) -> Result<()> {
        if self.has_run_only_pass {
            return Ok(());
        }
        self.watch.time(name, || step(module))?;
        self.has_run_only_pass = self.watch.only == Some(name);
        self.watch.after_pass(name, module, Changed::Yes)
    }

    /// Runs a list of passes or, if one alone is asked for, those that it needs.
    pub fn run(&mut self, pipeline: &[&Pass], module: &mut Module) -> Result<()> {
        let Some(only) = self.watch.only else { return self.run_all(pipeline, module) };
        let Some(last) = pipeline.iter().position(|pass| pass.names().any(|name| name == only)) else {
            return Ok(());
        };
        self.has_run_only_pass = true;
        self.run_all(&with_prerequisites(pipeline, last), module)
    }

    fn run_all(&mut self, passes: &[&Pass], module: &mut Module) -> Result<()> {
        let watch = self.watch;
        for pass in passes {
            let changed = watch.time(pass.name, || (pass.run)(module, self))?;
            watch.after_pass(pass.name, module, changed)?;
        }
        Ok(())
    }
}

impl Pass {
    /// Its name, after those of the passes that it runs on each body.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let parts = bodies::names().filter(|_| self.name == bodies::PASS.name);
        parts.chain([self.name])
    }
}
