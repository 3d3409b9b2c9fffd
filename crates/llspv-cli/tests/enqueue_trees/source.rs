//! Writes programs as OpenCL C.
//!
//! A block that one command enqueues is written there, inside its parent. One that several do gets a function, whose
//! operands are known only at run time. Each variable's name ends in the number of its block.

use fastrand::Rng;

use crate::program::{Block, Child, Command, Duty, Flag, Origin, Program, Span, Work};
use crate::range::Query;

/// One kernel that starts them all. Each program's words follow those of the one before.
pub fn module(programs: &[Program]) -> String {
    let (mut text, mut calls, mut start) = (include_str!("prelude.cl").to_owned(), String::new(), 0);
    for program in programs {
        text += &Writer::of(program).program();
        calls += &format!("  root_{0}(out + {start}, {0}u, input, input);\n", program.seed);
        start += program.root().words();
    }
    format!(
        "{text}\nkernel void test(global uint *in, global uint *out) {{\n  span input = {{in, 1}};\n{calls}}}\n"
    )
}

/// The arguments of `enqueue_kernel` between the queue and the block.
struct Operands {
    flag: String,
    range: String,
    /// The count, the wait list and the new event. `None` picks the form without them.
    events: Option<String>,
    group_items: String,
}

struct Writer<'a> {
    program: &'a Program,
    /// How many commands enqueue each block, of those that can run.
    uses: Vec<usize>,
    rng: Rng,
    text: String,
    depth: usize,
}

macro_rules! write_line {
    ($writer:ident, $($format:tt)*) => { $writer.line(&format!($($format)*)) };
}

impl<'a> Writer<'a> {
    fn of(program: &'a Program) -> Self {
        let mut uses = vec![0; program.blocks.len()];
        uses[program.blocks.len() - 1] = 1;
        for (id, block) in program.blocks.iter().enumerate().rev() {
            if uses[id] > 0 {
                block.commands.iter().flat_map(Command::children).for_each(|child| uses[child.block] += 1);
            }
        }
        Self { program, uses, rng: Rng::with_seed(!program.seed), text: String::new(), depth: 0 }
    }

    fn block(&self, id: usize) -> &'a Block {
        &self.program.blocks[id]
    }

    fn line(&mut self, line: &str) {
        self.depth -= usize::from(line.starts_with('}'));
        self.text += &format!("{}{line}\n", "  ".repeat(self.depth));
        self.depth += usize::from(line.ends_with('{'));
    }

    /// What a parent gives a block, as each variable's type and name.
    fn variables(&self, id: usize) -> Vec<String> {
        let duty = self.block(id).duty;
        let always = ["global uint *words", "uint word", "span first", "span second"];
        let promised = (duty == Some(Duty::Await)).then_some("span promised");
        let spans = always.into_iter().chain(promised).map(|variable| format!("{variable}{id}"));
        spans.chain(duty.map(|_| format!("clk_event_t event{id}_0"))).collect()
    }

    fn program(mut self) -> String {
        let (seed, root) = (self.program.seed, self.program.blocks.len() - 1);
        for id in 0..root {
            if self.uses[id] > 1 {
                self.function_that_enqueues(id);
            }
        }
        write_line!(self, "\nstatic void root_{seed}({}) {{", self.variables(root).join(", "));
        self.body(root);
        self.line("}");
        self.text
    }

    fn function_that_enqueues(&mut self, id: usize) {
        let (seed, inlining) =
            (self.program.seed, self.rng.choice(["", "__attribute__((noinline)) "]).unwrap());
        write_line!(self, "\n{inlining}static int enqueue_{seed}_{id}({},", self.variables(id).join(", "));
        self.line("    int flag, ndrange_t range, uint count, const clk_event_t *list, clk_event_t *event, uint items) {");
        let (flag, range, group_items) = ("flag".into(), "range".into(), "items".into());
        self.enqueue(
            id,
            "return",
            Operands { flag, range, events: Some("count, list, event".into()), group_items },
        );
        self.line("}");
    }

    /// Makes the block's captures, and writes a statement that is `prefix` and whether the call succeeded.
    fn enqueue(&mut self, id: usize, prefix: &str, operands: Operands) {
        let (block, Operands { flag, range, events, group_items }) = (self.block(id), operands);
        for (n, capture) in block.captures.iter().enumerate() {
            let (name, word) = (format!("captured{id}_{n}"), format!("stir(word{id}, {n})"));
            self.line(&capture.declaration(&name, &word, &format!("first{id}")));
        }
        let parameters =
            Vec::from_iter((0..block.locals.len()).map(|n| format!("local void *local{id}_{n}")));
        let parameters = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
        let sizes = block.locals.iter().map(|it| format!(", {group_items} * (uint)sizeof({})", it.name()));
        let events = events.map(|events| events + ", ").unwrap_or_default();
        let start =
            format!("{prefix} CLK_SUCCESS == enqueue_kernel(get_default_queue(), {flag}, {range}, {events}");
        let end = format!("{});", String::from_iter(sizes));
        if block.is_named {
            write_line!(self, "void (^block{id})({parameters}) = ^({parameters}) {{");
            self.body(id);
            write_line!(self, "}};");
            write_line!(self, "{start}block{id}{end}");
        } else {
            write_line!(self, "{start}^({parameters}) {{");
            self.body(id);
            write_line!(self, "}}{end}");
        }
    }

    fn body(&mut self, id: usize) {
        let block = self.block(id);
        self.hash(id);
        let (team, is_first) = match block.has_groups {
            true => ("group_number()", " && get_local_linear_id() == 0"),
            false => ("get_global_linear_id()", ""),
        };
        write_line!(self, "uint team{id} = {team};");
        write_line!(
            self,
            "global uint *own{id} = words{id} + 1 + min(team{id}, {}u) * {};",
            block.teams - 1,
            block.team_words
        );
        if !block.commands.is_empty() || !block.events.is_empty() {
            write_line!(self, "if (team{id} < {}{is_first}) {{", block.teams);
            self.commands(id);
            self.line("}");
        }
        // These come last, so that a child that starts too soon misses them.
        write_line!(self, "if (team{id} < {}) atomic_add(own{id}, hash{id});", block.teams);
        write_line!(self, "atomic_add(words{id}, hash{id});");
    }

    fn hash(&mut self, id: usize) {
        let block = self.block(id);
        let stir_span = if block.has_loops { "stir_span" } else { "stir_span_apart" };
        write_line!(self, "uint hash{id} = {stir_span}({stir_span}(word{id}, first{id}), second{id});");
        let captured = block.captures.iter().enumerate().map(|(n, it)| it.read(&format!("captured{id}_{n}")));
        for word in captured.chain(block.queries.iter().chain([&Query::GlobalLinearId]).map(|it| it.call())) {
            write_line!(self, "hash{id} = stir(hash{id}, {word});");
        }
        let mut from_group = Vec::new();
        for (n, element) in block.locals.iter().enumerate() {
            let array = format!("((local {} *)local{id}_{n})", element.name());
            write_line!(
                self,
                "{array}[get_local_linear_id()] = {};",
                element.make(&format!("stir(hash{id}, {n})"))
            );
            from_group.push(element.read(&format!("{array}[next_in_group()]")));
        }
        if !block.locals.is_empty() {
            self.line("barrier(CLK_LOCAL_MEM_FENCE);");
        }
        if block.sums_over_group {
            write_line!(self, "uint sum{id} = work_group_reduce_add(hash{id});");
            from_group.push(format!("sum{id}"));
        }
        from_group.iter().for_each(|word| write_line!(self, "hash{id} = stir(hash{id}, {word});"));
    }

    /// Any order in which a command's event is made before it is used. So a command may precede one that it waits for, if a
    /// user event stands between them.
    fn written_order(&mut self, block: &Block) -> Vec<usize> {
        let (mut order, mut left) = (Vec::new(), Vec::from_iter(0..block.commands.len()));
        while !left.is_empty() {
            let is_made = |event| left.iter().all(|&other| block.commands[other].event != Some(event));
            let possible = (0..left.len()).filter(|&place| block.commands[left[place]].uses().all(is_made));
            order.push(left.remove(self.rng.choice(Vec::from_iter(possible)).unwrap()));
        }
        let is_last = |work: &Work| matches!(*work, Work::Set(event) if block.events[event].is_pending);
        order.sort_by_key(|&number| is_last(&block.commands[number].work));
        order
    }

    fn commands(&mut self, id: usize) {
        let block = self.block(id);
        write_line!(self, "uint successes{id} = 0;");
        for (n, event) in block.events.iter().enumerate() {
            match event.origin {
                Origin::Command => write_line!(self, "clk_event_t event{id}_{n};"),
                Origin::User => write_line!(self, "clk_event_t event{id}_{n} = create_user_event();"),
                Origin::Captured => {}
            }
        }
        let (order, mut held) = (self.written_order(block), Vec::from_iter(0..block.events.len()));
        for (place, &number) in order.iter().enumerate() {
            self.command(id, number);
            if let Some(n) = block.commands[number].event.filter(|_| self.rng.u32(..4) == 0) {
                write_line!(self, "retain_event(event{id}_{n});");
                write_line!(self, "release_event(event{id}_{n});");
            }
            let later = || order[place + 1..].iter().map(|&number| &block.commands[number]);
            let is_needed = |n| later().any(|command| command.uses().chain(command.event).any(|it| it == n));
            let released: Vec<usize> =
                held.extract_if(.., |&mut n| !is_needed(n) && self.rng.bool()).collect();
            released.into_iter().for_each(|n| self.release(id, n));
        }
        held.into_iter().for_each(|n| self.release(id, n));
        write_line!(self, "own{id}[1] = successes{id};");
    }

    fn release(&mut self, id: usize, n: usize) {
        if self.block(id).events[n].origin != Origin::Captured {
            write_line!(self, "successes{id} += is_valid_event(event{id}_{n});");
        }
        write_line!(self, "release_event(event{id}_{n});");
    }

    fn command(&mut self, id: usize, number: usize) {
        let Command { work, awaited, event } = &self.block(id).commands[number];
        let list = if awaited.is_empty() { "NULL".to_owned() } else { format!("list{id}_{number}") };
        if !awaited.is_empty() {
            let events = Vec::from_iter(awaited.iter().map(|n| format!("event{id}_{n}")));
            write_line!(self, "clk_event_t {list}[] = {{{}}};", events.join(", "));
        }
        let new_event = event.map_or("NULL".to_owned(), |n| format!("&event{id}_{n}"));
        let events = format!("{}, {list}, {new_event}", awaited.len());
        match work {
            Work::Set(n) => write_line!(self, "set_user_event_status(event{id}_{n}, CL_COMPLETE);"),
            Work::Marker => {
                write_line!(
                    self,
                    "successes{id} += CLK_SUCCESS == enqueue_marker(get_default_queue(), {events});"
                )
            }
            Work::Launch(flag, children) => {
                let flag = match flag {
                    Flag::NoWait => "CLK_ENQUEUE_FLAGS_NO_WAIT",
                    Flag::WaitKernel => "CLK_ENQUEUE_FLAGS_WAIT_KERNEL",
                    Flag::WaitWorkGroup => "CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP",
                };
                let (word, has_events) =
                    (format!("stir(hash{id}, {number})"), event.is_some() || !awaited.is_empty());
                for (index, child) in children.iter().enumerate() {
                    match (index, children.len()) {
                        (_, 1) => self.line("{"),
                        (0, _) => write_line!(self, "if ({word} % 2 == 0) {{"),
                        _ => self.line("} else {"),
                    }
                    let operands = Operands {
                        flag: flag.to_owned(),
                        range: child.range.call(),
                        events: has_events.then(|| events.clone()),
                        group_items: child.range.items_in_whole_group().to_string(),
                    };
                    self.child(id, child, &word, operands);
                }
                self.line("}");
            }
        }
    }

    fn child(&mut self, id: usize, child: &Child, word: &str, operands: Operands) {
        let span = |&span: &Span| match span {
            Span::SumOfAll => format!("(span){{words{id}, 1}}"),
            Span::OfTeam { start, count } => format!("(span){{own{id} + {start}, {count}}}"),
            Span::Inherited(index) => format!("{}{id}", ["first", "second", "promised"][index]),
        };
        let spans = if self.block(child.block).duty == Some(Duty::Await) { 3 } else { 2 };
        let mut values = vec![format!("own{id} + {}", child.start), word.to_owned()];
        values.extend(child.spans[..spans].iter().map(span));
        if let Some(n) = child.handed {
            write_line!(self, "retain_event(event{id}_{n});");
            values.push(format!("event{id}_{n}"));
        }
        if self.uses[child.block] == 1 {
            for (variable, value) in self.variables(child.block).iter().zip(values) {
                write_line!(self, "{variable} = {value};");
            }
            return self.enqueue(child.block, &format!("successes{id} +="), operands);
        }
        let Operands { flag, range, events, group_items } = operands;
        values.extend([flag, range, events.unwrap_or("0, NULL, NULL".into()), group_items]);
        write_line!(
            self,
            "successes{id} += enqueue_{}_{}({});",
            self.program.seed,
            child.block,
            values.join(", ")
        );
    }
}
