extends: xy2000
xy2000: {assumed: {first_data_bank: 31, slanted_lines: unknown}}
