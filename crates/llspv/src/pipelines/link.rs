//! From several inputs to one module of SPIR-V.

use llspv_ir::{Error, Module};
use llspv_opencl::RecogniseOptions;
use llspv_passes::link::{self, Provenance};
use llspv_passes::{Session, symbols};

use super::front::{self, Source};
use super::to_spirv;
use crate::{Output, ToSpirv};

pub const LINK: &str = "link";

/// An error comes with the number of the input that it is about, if there is one.
pub fn run(sources: &[Source], names: &[&str], options: &ToSpirv) -> Result<Output, (Option<usize>, Error)> {
    let options = &front::options_for(sources, options);
    let watch = options.inspection.watch(&options.timings);
    let (mut inputs, mut profile) = (Vec::new(), options.profile());
    for (index, source) in sources.iter().enumerate() {
        let mut options = options.clone();
        options.spec_values.retain(|value| source.has_spec_constant(value.0.id));
        let (module, allowed) = source.read(&options, None, &watch).map_err(|error| (Some(index), error))?;
        profile.max_version = profile.max_version.min(allowed.max_version);
        inputs.push(module);
    }
    if let Some(kernels) = &options.only_kernels {
        watch.time(to_spirv::EMPTY_DEAD_BODIES, || symbols::dead_bodies::empty(&mut inputs, kernels));
    }

    link::note_definitions(&mut inputs);
    let recognition = RecogniseOptions { keep_constructor_lists: true, ..options.for_recognition() };
    for (index, (source, module)) in sources.iter().zip(&mut inputs).enumerate() {
        let recognised = watch.time(to_spirv::RECOGNISE, || source.recognise(module, &recognition));
        recognised.map_err(|error| (Some(index), error))?;
    }

    let mut session = Session::new(profile, options.for_passes(), &watch);
    let (mut module, mut provenance) = (Module::default(), Provenance::default());
    let linked = session.step(LINK, &mut module, |module| {
        *module = link::link(inputs, names, &mut provenance)?;
        llspv_opencl::recognise_constructors(module)
    });
    linked.and_then(|()| to_spirv::finish(module, session, options)).map_err(|error| provenance.locate(error))
}
