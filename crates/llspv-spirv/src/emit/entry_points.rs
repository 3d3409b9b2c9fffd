//! Entry points. Their interfaces, and whether they allow contraction, depend on all that they reach.

use llspv_grammar::{Capability, ExecutionMode, ExecutionModel, Opcode, OperandKind, Version};
use llspv_ir::{AddressSpace, Const, FuncId, IdMap, Literal, Module, Result, TiVec};
use smallvec::SmallVec;

use super::code::Traits;
use super::globals::dependencies;
use super::linker::{Id, Linker};
use super::sections::Section;
use super::word::{Word, Words, literals};

/// What each function uses directly, noted as it is linked.
pub struct Uses {
    functions: TiVec<FuncId, FunctionUses>,
    current: Option<FuncId>,
    /// For each constant, whether it holds an address or a specialisation constant.
    late_bound: Vec<bool>,
}

#[derive(Clone, Default)]
struct FunctionUses {
    /// Callees' addresses, and the constants that are *late-bound*: those that hold an address or a specialisation
    /// constant.
    constants: Vec<Const>,
    inputs: Vec<Id>,
    traits: Traits,
}

impl Uses {
    pub fn new(module: &Module) -> Self {
        Self {
            functions: vec![FunctionUses::default(); module.functions.len()].into(),
            current: None,
            late_bound: Vec::new(),
        }
    }

    pub fn enter(&mut self, function: FuncId, traits: Traits) {
        self.functions[function].traits = traits;
        self.current = Some(function);
    }

    pub fn leave(&mut self) {
        self.current = None;
    }

    #[inline]
    pub fn is_late_bound(&self, constant: Const) -> bool {
        self.late_bound.get(constant.index()) == Some(&true)
    }

    pub fn mark_late_bound(&mut self, constant: Const) {
        self.late_bound.resize(self.late_bound.len().max(constant.index() + 1), false);
        self.late_bound[constant.index()] = true;
    }

    pub fn note(&mut self, constant: Const) {
        if let Some(function) = self.current {
            self.functions[function].constants.push(constant);
        }
    }

    pub fn note_input(&mut self, variable: Id) {
        if let Some(function) = self.current {
            self.functions[function].inputs.push(variable);
            self.functions[function].traits |= Traits::USES_VARIABLES;
        }
    }

    /// The next step from a function's or global's address, or from a constant that holds one.
    fn after<'a>(&'a self, module: &'a Module, constant: Const) -> &'a [Const] {
        module
            .as_function(constant)
            .map_or_else(|| dependencies(module, constant), |id| &self.functions[id].constants)
    }

    /// The traits of everything that each node reaches, for the nodes that `kernels` reach.
    fn reached_traits(&self, module: &Module, kernels: &[FuncId]) -> IdMap<Const, Traits> {
        let mut users = IdMap::<Const, SmallVec<[Const; 4]>>::default();
        let mut nodes: Vec<Const> = kernels.iter().map(|&id| module.functions[id].address()).collect();
        nodes.iter().for_each(|&kernel| _ = users.insert(kernel, SmallVec::new()));
        let mut changes = Vec::new();
        while let Some(node) = nodes.pop() {
            for &next in self.after(module, node) {
                if self.is_late_bound(next) || module.as_function(next).is_some() {
                    nodes.extend(users.slot(next).is_none().then_some(next));
                    users.slot(next).get_or_insert_default().push(node);
                }
            }
            changes.extend(module.as_function(node).map(|id| (node, self.functions[id].traits)));
            changes.extend(module.as_global(node).map(|_| (node, Traits::USES_VARIABLES)));
        }
        let mut reached = IdMap::<Const, Traits>::default();
        while let Some((node, traits)) = changes.pop() {
            let known = reached.slot(node).get_or_insert_default();
            if !known.contains(traits) {
                *known |= traits;
                changes.extend(users.slot(node).iter().flatten().map(|&user| (user, traits)));
            }
        }
        reached
    }
}

impl Linker<'_> {
    fn entry_points(&self) -> Vec<FuncId> {
        let kernels = self.module.live_functions().filter(|(_, it)| it.is_kernel() && !it.is_declaration());
        kernels.map(|(id, _)| id).collect()
    }

    /// Writes the `OpName`s of entry points, before all others. A kernel's exported function has the same name, and
    /// a disassembler gives it without a suffix only to the first.
    pub fn name_entry_points(&mut self) -> Result<()> {
        for kernel in self.entry_points() {
            let id = self.function_id(kernel);
            self.name(id, self.module.functions[kernel].name)
                .map_err(|error| self.module.blame(kernel, error))?;
        }
        Ok(())
    }

    pub fn write_entry_points(&mut self) -> Result<()> {
        let module = self.module;
        let kernels = self.entry_points();
        if kernels.is_empty() {
            return Ok(self.requirements.capability(Capability::Linkage)?);
        }
        let reached = self.uses.reached_traits(module, &kernels);
        // Modes come first: they may raise the version, which decides what an interface lists.
        for &id in &kernels {
            let traits = reached.get(module.functions[id].address()).unwrap_or_default();
            self.write_modes(id, traits).map_err(|error| module.blame(id, error))?;
        }
        let mut seen_by = IdMap::default();
        for &id in &kernels {
            let model = Word::Raw(ExecutionModel::Kernel as u32);
            let mut words = vec![model, Word::Function(id), Word::String(module.functions[id].name)];
            let interface =
                self.interface(id, &reached, &mut seen_by).map_err(|error| module.blame(id, error))?;
            words.extend(interface.into_iter().map(Word::Raw));
            self.write(Section::EntryPoints, Opcode::EntryPoint, &words)
                .map_err(|error| module.blame(id, error))?;
        }
        Ok(())
    }

    fn write_modes(&mut self, kernel: FuncId, traits: Traits) -> Result<()> {
        let modes = &self.module.functions[kernel].modes;
        let has = |kind| modes.iter().any(|mode| mode.kind == kind);
        // Defaults for fast maths take the place of the two older modes: what they do not allow is forbidden.
        let is_replaced = |kind| {
            matches!(kind, ExecutionMode::ContractionOff | ExecutionMode::SignedZeroInfNanPreserve)
                && has(ExecutionMode::FPFastMathDefault)
        };
        for mode in modes.iter().filter(|mode| !is_replaced(mode.kind)) {
            self.write_mode(kernel, mode.kind, &mode.operands)?;
        }
        if self.requirements.has_capability(Capability::PoisonFreezeKHR)
            && !has(ExecutionMode::ArithmeticPoisonKHR)
        {
            self.write_mode(kernel, ExecutionMode::ArithmeticPoisonKHR, &[])?;
        }
        // SPIR-V fuses a product and a sum unless told not to; LLVM only where both allow it.
        let forbids_contraction = traits.contains(Traits::MAY_BE_WRONGLY_FUSED)
            && self.module.named_md(Module::ALLOWS_CONTRACTION).is_none();
        if forbids_contraction
            && !has(ExecutionMode::ContractionOff)
            && !is_replaced(ExecutionMode::ContractionOff)
        {
            self.write_mode(kernel, ExecutionMode::ContractionOff, &[])?;
        }
        Ok(())
    }

    fn write_mode(&mut self, kernel: FuncId, kind: ExecutionMode, operands: &[Literal]) -> Result<()> {
        let mut words = Words::from_slice(&[
            Word::Function(kernel),
            Word::Enumerant(OperandKind::ExecutionMode, kind as u32),
        ]);
        words.extend(literals(kind.entry(), operands));
        if let (ExecutionMode::FPFastMathDefault, &[Literal::Constant(like), _]) = (kind, operands) {
            words[2] = Word::Type(self.module.constant(like).ty);
        }
        let takes_ids = operands.iter().any(|operand| matches!(operand, Literal::Constant(_)));
        self.write(
            Section::Modes,
            if takes_ids { Opcode::ExecutionModeId } else { Opcode::ExecutionMode },
            &words,
        )
    }

    /// The variables that a kernel reaches: from SPIR-V 1.4 all of them, and before that its inputs.
    fn interface(
        &self,
        kernel: FuncId,
        reached: &IdMap<Const, Traits>,
        seen_by: &mut IdMap<Const, FuncId>,
    ) -> Result<Vec<Id>> {
        /// The search counts against the module's limit on expansion, at one unit for this many steps.
        const STEPS_PER_PART: usize = 8;
        let module = self.module;
        let lists_all = self.requirements.min_version() >= Version::V1_4;
        let mut variables = Vec::new();
        let mut nodes = vec![module.functions[kernel].address()];
        let mut steps = 0;
        while let Some(node) = nodes.pop() {
            steps += 1;
            if !reached.get(node).is_some_and(|traits| traits.contains(Traits::USES_VARIABLES))
                || seen_by.insert(node, kernel) == Some(kernel)
            {
                continue;
            }
            nodes.extend(self.uses.after(module, node));
            if let Some(id) = module.as_function(node) {
                variables.extend(&self.uses.functions[id].inputs);
            } else if module
                .as_global(node)
                .is_some_and(|id| lists_all || module.globals[id].space() == AddressSpace::INPUT)
            {
                variables.extend(self.constants.get(node));
            }
        }
        steps += variables.len();
        variables.sort_unstable();
        variables.dedup();
        module.afford_expansion(variables.len() + steps / STEPS_PER_PART).map(|()| variables)
    }
}
