"""Which argument each access is relative to, in code with no debug information."""
import re

import support
from binaries import BinaryTest, needs_x86

ARM64 = "aarch64-linux-gnu-gcc"

# After each access stands its answer, as `resolve --dump=arguments` gives it.
X86 = {
    "members": """
        mov %rsi,%rax; add $8,%rax
        lock incl 4(%rax)            => arg1+12
        mov -16(%rdi),%rcx           => arg0-16
        mov 8(%rcx),%rcx             => -
        mov (%rbx),%rcx              => -""",
    "both_ends": """
        movups (%rsi),%xmm0          => arg1+0
        movups -16(%rdx,%rsi),%xmm1  => arg1+0...
        movups %xmm0,(%rdi)          => arg0+0
        movups %xmm1,-16(%rdi,%rdx)  => arg0+0...""",
    "aligned_copy": """
        movups (%rsi),%xmm0          => arg1+0
        sub %rdi,%rsi; or $15,%rdi; inc %rdi; add %rdi,%rsi
     1: movups 16(%rsi),%xmm0        => arg1+0...
        movaps %xmm0,16(%rdi)        => arg0+0...
        add $16,%rsi; add $16,%rdi; sub $16,%rdx; ja 1b""",
    "copy_by_distance": """
        sub %rdi,%rsi
     1: mov (%rdi,%rsi),%al          => arg1+0...
        mov %al,(%rdi)               => arg0+0...
        inc %rdi; dec %rdx; jnz 1b""",
    "loops": """
     1: mov 8(%rdi),%rax             => arg0+8...
        mov 64(%rsi),%rax            => arg1+0...
        mov -1(%rcx),%al             => -
        add $16,%rdi; sub $16,%rsi; dec %rcx; dec %rdx; jnz 1b""",
    "strings": """
        mov %rdx,%rcx
        rep movsq                    => arg0+0... from arg1+0...
        rep movsb                    => arg0+0... from arg1+0...
        rep stosb                    => arg0+0...
        mov (%rcx),%al               => -""",
    "masks": """
        and $-32,%rdi; and $-4096,%rsi; and $63,%rdx
        mov 32(%rdi),%al             => arg0+0...
        mov (%rsi),%al               => -
        mov (%rdx),%al               => -""",
    "either_may_be_the_length": """
        mov -1(%rdi,%rsi),%al        => -
        mov (%rdx,%rcx,4),%al        => arg2+0...""",
    "index_into_another_object": """
        mov 8(%rdi),%rax             => arg0+8
        mov (%rax,%rsi),%cl          => -
        mov (%rax,%rdi),%cl          => -
        mov 0x601000(%rsi),%cl       => -
        lea table(%rip),%rax
        mov (%rax,%rsi),%cl          => -""",
    "relocated": """
        mov (%rdi),%al               => arg0+0
        sub %rsi,%rdi
        mov (%rdi,%rdx),%al          => -""",
    "swapped": """
        test %edx,%edx; jz 1f; xchg %rdi,%rsi
     1: mov (%rdi),%al               => -""",
    "list_walk": """
     1: mov (%rdi),%rdi              => -
        test %rdi,%rdi; jnz 1b""",
    "kept_across_a_local_call": """
     1: mov (%rsi),%rsi              => -
        call nothing; test %eax,%eax; jnz 1b""",
    "changed_by_a_callee": """
        sub $24,%rsp
        mov %rdi,8(%rsp)             => -
        mov %rsp,%rdi; call nothing
        mov 8(%rsp),%rax             => -
        mov (%rax),%al               => -
        add $24,%rsp""",
    "entered_from_elsewhere": """
        ret
        mov (%rdi),%al               => -""",
}

AARCH64 = {
    "exchange": """
     1: ldaxr w3, [x2]               => arg2+0
        stxr w4, w1, [x2]            => arg2+0
        cbnz w4, 1b
        casa w0, w1, [x7]            => arg7+0""",
    "aligned_copy": """
        ldr q0, [x1]                 => arg1+0
        add x4, x1, x2; and x5, x0, 15; and x3, x0, -16; sub x1, x1, x5
     1: ldp q0, q1, [x1, 32]!        => arg1+0...
        stp q0, q1, [x3], 32         => arg0+0...
        subs x2, x2, 32; b.hi 1b
        ldr q0, [x4, -16]            => arg1+0...""",
    "scalable": """
        cntb x7
        ld1b z0.b, p0/z, [x1, 1, mul vl]  => arg1+0...
        sub x6, x7, 1; and x6, x0, x6; sub x6, x7, x6; add x1, x1, x6
        ld1b z0.b, p0/z, [x1]        => arg1+0...""",
    "memory_operations": """
        .inst 0x19010440 /* cpyfp [x0]!, [x1]!, x2! */  => arg0+0... from arg1+0...
        .inst 0x19410440 /* cpyfm */                    => arg0+0... from arg1+0...
        .inst 0x19810440 /* cpyfe */                    => arg0+0... from arg1+0...
        ldr x3, [x2]                                    => -""",
}

C = """
struct link { struct link *next, *previous; };
void insert(struct link *new, struct link *head)
{
    new->next = head->next;
    new->previous = head;
    head->next->previous = new;
    head->next = new;
}
void copy(unsigned long size, volatile char *to, const volatile char *from)
{
    for (unsigned long i = 0; i < size; i++)
        to[i] = from[i];
}
"""


class Arguments(BinaryTest):
    def accesses(self, program, function):
        """(kind, answer, intact arguments) for each access."""
        lines = self.rows("--dump=arguments", program, f"{function}+0")[0]["evidence"]
        return [re.fullmatch(r"\w+  (\S+) (.*)  intact ?(.*)", line).groups() for line in lines]

    def assemble(self, functions, *flags, **options):
        text = ".data\ntable: .zero 8\n.text\nnothing: ret\n"
        for name, body in functions.items():
            code = re.sub("=>.*", "", body)
            text += f".type {name}, %function\n{name}: {code}\nret\n.size {name}, . - {name}\n"
        return self.compile_text(text, "-shared", "-nostdlib", "-g0", *flags, suffix=".s", **options)

    def check_assembly(self, functions, *flags, **options):
        program = self.assemble(functions, *flags, **options)
        for name, body in functions.items():
            with self.subTest(name):
                answers = [answer for _, answer, _ in self.accesses(program, name)]
                self.assertEqual(answers, re.findall("=> (.*)", body))

    def check_c(self, **options):
        for level in ("-O1", "-O2", "-Os"):
            program = self.compile_text(C, "-shared", "-fPIC", level, "-g0", **options)
            found = {name: {access[:2] for access in self.accesses(program, name)} for name in ("insert", "copy")}
            with self.subTest(level):
                self.assertLessEqual({("read", "arg1+0"), ("write", "arg0+0"), ("write", "arg1+0"), ("write", "-")},
                                     found["insert"])
                self.assertEqual(found["copy"], {("read", "arg2+0..."), ("write", "arg1+0...")})

    @needs_x86
    def test_x86_assembly(self):
        self.check_assembly(X86)

    @support.needs(ARM64)
    def test_arm64_assembly(self):
        self.check_assembly(AARCH64, "-march=armv8.2-a+sve", compiler=ARM64)

    def test_c(self):
        self.check_c()

    @support.needs(ARM64)
    def test_arm64_c(self):
        self.check_c(compiler=ARM64)

    @needs_x86
    def test_a_register_is_intact_until_it_changes_on_any_path(self):
        body = "mov (%rdi),%al; inc %rsi; jz 1f; mov %rdi,%rcx; 1: mov (%rdi),%al"
        accesses = self.accesses(self.assemble({"tail": body}), "tail")
        self.assertEqual([intact for _, _, intact in accesses], ["0 1 2 3 4 5", "0 2 4 5"])


support.main()
