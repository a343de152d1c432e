# An application with its own start-up code, linker script and C library, for QEMU's mps2-an385.
#     make BOARD=path/to/mps2-an385/board.ini KEY=key.pem VERSION=1.0.0
# docs/guide/makefile.md says how to get the board file, the key and a bootloader, and how to run it.
KEELBOOT ?= keelboot
BOARD ?= board.ini
KEY ?= key.pem
VERSION ?= 1.0.0
BUILD ?= build

CC = arm-none-eabi-gcc
CXX = arm-none-eabi-g++
CORE = -mthumb -mcpu=cortex-m3
FLAGS = $(CORE) -O2 -g -Wall -Wextra -ffunction-sections -fdata-sections

$(BUILD)/app-$(VERSION).signed.bin: $(BUILD)/app.elf $(KEY)
	$(KEELBOOT) sign --board $(BOARD) --key $(KEY) --version $(VERSION) --security-counter auto $< $@

$(BUILD)/keelboot/keelboot.h: $(BOARD)
	$(KEELBOOT) export --board $(BOARD) $(@D)

$(BUILD)/keelboot.o: $(BUILD)/keelboot/keelboot.h
	$(CC) $(FLAGS) -r -nostdlib -o $@ $(<D)/*.c

$(BUILD)/%.o: %.cpp $(BUILD)/keelboot/keelboot.h
	$(CXX) $(FLAGS) -fno-exceptions -I $(BUILD)/keelboot -c -o $@ $<

$(BUILD)/app.elf: $(BUILD)/main.o $(BUILD)/startup.o $(BUILD)/keelboot.o link.ld
	$(CXX) $(CORE) --specs=nano.specs --specs=nosys.specs -Wl,--gc-sections \
	    -T link.ld -T $(BUILD)/keelboot/keelboot.ld -o $@ $(filter %.o,$^)
