/* The sections and symbols of a kernel that dtprof relies on, at arm64's distances. */
SECTIONS
{
	. = 0xffffffff81000000;
	_text = .;
	.head.text : { *(.head.text) }
	. = _text + 0x10000;
	.text : { _stext = .; *(.text) *(SORT(.text.*)) _etext = .; }
	.rodata ALIGN(4096) : {
		*(.rodata .rodata.*)
		. = ALIGN(8);
		__start___jump_table = .; *(__jump_table) __stop___jump_table = .;
	}
	__ksymtab : { __start___ksymtab = .; *(__ksymtab) __stop___ksymtab = .; }
	.notes ALIGN(4) : { __start_notes = .; *(.note.gnu.build-id) __stop_notes = .; }
	.BTF ALIGN(4) : { __start_BTF = .; *(.BTF) __stop_BTF = .; }
	.init.text ALIGN(4096) : { _sinittext = .; *(.init.text) _einittext = .; }
	.data ALIGN(4096) : { _sdata = .; *(.data .bss) _end = .; }
	/DISCARD/ : { *(.eh_frame .note.gnu.property) }
}
