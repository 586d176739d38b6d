/* An x86-64 kernel's assembly code: a call that is patched at boot, and a fall-through. */
.macro function name
	.globl \name
	.type \name, @function
\name:
.endm

function start_kernel
	add $8, %rdi
1:	call slow_copy
	ret
	.size start_kernel, . - start_kernel

function slow_copy
	mov %rdi, %rsi
	nop
	.size slow_copy, . - slow_copy
	.p2align 4

function fast_copy
	rep movsb
	ret
	.size fast_copy, . - fast_copy

/* This section marks the file as a kernel. */
.section .init.text, "ax"
	ret

.section .altinstr_replacement, "ax"
2:	call fast_copy

.section .altinstructions, "a"
	.long 1b - ., 2b - .
	.fill FLAGS_SIZE
	.byte 5, 5

.section .note.GNU-stack, "", @progbits
