# shellcheck shell=bash
# Completion for dtprof. Commands, options and their values all come from its --help.

_dtprof_offer() { # words, what has been typed of one, and what comes before that
	local word words
	read -rd '' -a words <<<"$1"
	for word in "${words[@]}"; do
		[[ $word == "$2"* ]] && COMPREPLY+=("${3-}$word")
	done
}

_dtprof_offer_paths() { # compgen's action, and what has been typed
	compopt -o filenames 2>/dev/null
	mapfile -t COMPREPLY < <(compgen -A "$1" -- "$2")
}

# What an option takes, such as FILE or auto|none. It is empty for a flag.
_dtprof_argument_of() { # help, option
	local line pattern='^  (-.|  )[, ] (--[a-z0-9-]+)\[?=([^] ]+)'
	while IFS= read -r line; do
		if [[ $line =~ $pattern && ($2 == "${BASH_REMATCH[1]}" || $2 == "${BASH_REMATCH[2]}") ]]; then
			echo "${BASH_REMATCH[3]}"
			return
		fi
	done <<<"$1"
}

_dtprof_offer_value() { # help, what the option takes, and what has been typed
	local last=${3##*,} keys
	case $2 in
	*'|'*) _dtprof_offer "${2//|/ }" "$3" ;;
	FILE | ELF | VMLINUX) _dtprof_offer_paths file "$3" ;;
	DIR) _dtprof_offer_paths directory "$3" ;;
	KEYS)
		# They end the option's description, after a colon.
		keys=$(sed -n '/=KEYS/,/^ \{2,6\}-/{/=KEYS/p;/^ \{7\}/p;}' <<<"$1")
		_dtprof_offer "${keys##*:}" "$last" "${3%"$last"}"
		;;
	esac
}

# Whether the words before the cursor hold something other than options and their values.
_dtprof_has_operand() { # help
	local i word
	for ((i = 2; i < COMP_CWORD; i++)); do
		word=${COMP_WORDS[i]}
		if [[ $word == -- || $word != -* ]]; then
			return 0
		elif [[ ${COMP_WORDS[i + 1]} == = ]]; then
			((i += 2))
		elif [[ -n $(_dtprof_argument_of "$1" "$word") ]]; then
			((i++))
		fi
	done
	return 1
}

_dtprof_offer_operand() { # help, and what has been typed
	local usage=${1%%$'\n\n'*} choices='[a-z]+(\|[a-z]+)+'
	if [[ $usage =~ $choices ]]; then
		choices=${BASH_REMATCH[0]}
		_dtprof_has_operand "$1" || _dtprof_offer "${choices//|/ }" "$2"
	elif [[ $usage == *COMMAND* && $2 != */* ]] &&
		{ [[ ${COMP_WORDS[COMP_CWORD - 1]} == -- ]] || ! _dtprof_has_operand "$1"; }; then
		_dtprof_offer_paths command "$2"
	elif [[ $usage == *COMMAND* || $usage == *BINARY* || $usage == *OLD* ]]; then
		_dtprof_offer_paths file "$2"
	fi
}

_dtprof() {
	local program=${1/#\~\//$HOME/} typed=${COMP_WORDS[COMP_CWORD]} help argument
	local previous=${COMP_WORDS[COMP_CWORD - 1]}
	COMPREPLY=()
	if ((COMP_CWORD == 1)) || [[ $previous == help ]]; then
		help=$("$program" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
		[[ $typed == -* ]] && help='--help --version'
		_dtprof_offer "$help" "$typed"
		return 0
	fi
	help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null) || return 0

	# Bash makes three words of --option=value.
	if [[ $typed == = ]]; then
		typed=
	elif [[ $previous == = ]]; then
		previous=${COMP_WORDS[COMP_CWORD - 2]}
	fi
	argument=$(_dtprof_argument_of "$help" "$previous")
	# The options after a recorded command are that command's own.
	if [[ ${help%%$'\n\n'*} == *COMMAND* ]] && _dtprof_has_operand "$help"; then
		_dtprof_offer_operand "$help" "$typed"
	elif [[ $typed == -* ]]; then
		_dtprof_offer "--help $(sed -n 's/^  \(-.,\|   \) \(--[a-z0-9-]*\).*/\2/p' <<<"$help")" "$typed"
	elif [[ -n $argument ]]; then
		_dtprof_offer_value "$help" "$argument" "$typed"
	else
		_dtprof_offer_operand "$help" "$typed"
	fi
	return 0
}

complete -F _dtprof dtprof
