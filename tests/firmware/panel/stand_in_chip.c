/* Stands in for the kernel's /dev/gpiochipN, so that the real lgpio can run without a Pi. Load it with LD_PRELOAD.
 *
 * STAND_IN_CHIPS lists the chips, as in "11=gpio-brcmstb 15=pinctrl-rp1". A chip is a descriptor of /dev/null, and a
 * line is a pipe, into which `stand_in_drive` writes edge events as the kernel would.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/gpio.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { CHIPS = 64, LINES = 54 };

static struct chip {
    int fd; /* 0 while closed */
    char label[GPIO_MAX_NAME_SIZE];
    struct line {
        int fd, events; /* the two ends of the pipe, or 0 while the line is free */
        int level, rises;
        __u64 flags;
    } lines[LINES];
} chips[CHIPS];

static int fail(int cause) {
    errno = cause;
    return -1;
}

static int open_chip(int wanted) {
    const char *list = getenv("STAND_IN_CHIPS");
    char label[GPIO_MAX_NAME_SIZE];
    for (int number, length; list && sscanf(list, "%d=%31s%n", &number, label, &length) == 2; list += length) {
        if (number == wanted && number < CHIPS) {
            strcpy(chips[number].label, label);
            return chips[number].fd = openat(AT_FDCWD, "/dev/null", O_RDWR);
        }
    }
    return fail(ENOENT);
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int), number;
    va_end(rest);
    return sscanf(path, "/dev/gpiochip%d", &number) == 1 ? open_chip(number) : openat(AT_FDCWD, path, flags, mode);
}

static struct chip *chip_of(int fd) {
    for (int c = 0; fd > 0 && c < CHIPS; c++)
        if (chips[c].fd == fd) return &chips[c];
    return NULL;
}

static struct line *line_of(int fd) {
    for (int c = 0; fd > 0 && c < CHIPS; c++)
        for (int l = 0; l < LINES; l++)
            if (chips[c].lines[l].fd == fd) return &chips[c].lines[l];
    return NULL;
}

int close(int fd) {
    struct chip *chip = chip_of(fd);
    struct line *line = line_of(fd);
    if (chip) chip->fd = 0;
    if (line) {
        syscall(SYS_close, line->events);
        line->fd = line->events = 0;
    }
    return syscall(SYS_close, fd);
}

static int claim(struct line *line, struct gpio_v2_line_request *request) {
    int ends[2];
    if (line->fd) return fail(EBUSY);
    if (pipe(ends)) return -1;
    request->fd = line->fd = ends[0];
    line->events = ends[1];
    line->flags = request->config.flags;
    line->level = line->flags & GPIO_V2_LINE_FLAG_OUTPUT ? request->config.attrs[0].attr.values & 1
                                                         : (line->flags & GPIO_V2_LINE_FLAG_BIAS_PULL_UP) != 0;
    return 0;
}

static int ask_chip(struct chip *chip, unsigned request, void *argument) {
    struct gpiochip_info *about_chip = argument;
    struct gpio_v2_line_info *about_line = argument;
    struct gpio_v2_line_request *wanted = argument;
    switch (request) {
    case GPIO_GET_CHIPINFO_IOCTL:
        sprintf(about_chip->name, "gpiochip%d", (int)(chip - chips));
        strcpy(about_chip->label, chip->label);
        about_chip->lines = LINES;
        return 0;
    case GPIO_V2_GET_LINEINFO_IOCTL:
        about_line->flags = chip->lines[about_line->offset].flags;
        if (chip->lines[about_line->offset].fd) about_line->flags |= GPIO_V2_LINE_FLAG_USED;
        return 0;
    case GPIO_V2_GET_LINE_IOCTL:
        return claim(&chip->lines[wanted->offsets[0]], wanted);
    }
    return fail(EINVAL);
}

static int ask_line(struct line *line, unsigned request, struct gpio_v2_line_values *values) {
    switch (request) {
    case GPIO_V2_LINE_GET_VALUES_IOCTL:
        values->bits = line->level;
        return 0;
    case GPIO_V2_LINE_SET_VALUES_IOCTL:
        if (!(line->flags & GPIO_V2_LINE_FLAG_OUTPUT)) return fail(EPERM);
        line->rises += !line->level && values->bits & 1;
        line->level = values->bits & 1;
        return 0;
    }
    return fail(EINVAL);
}

int ioctl(int fd, unsigned long request, void *argument) {
    struct chip *chip = chip_of(fd);
    struct line *line = line_of(fd);
    if (chip) return ask_chip(chip, request, argument);
    if (line) return ask_line(line, request, argument);
    return syscall(SYS_ioctl, fd, request, argument);
}

/* The test's side of the pins. */

int stand_in_level(int chip, int gpio) { return chips[chip].lines[gpio].level; }

int stand_in_rises(int chip, int gpio) { return chips[chip].lines[gpio].rises; }

int stand_in_drive(int chip, int gpio, int level) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    struct gpio_v2_line_event event = {
        .timestamp_ns = now.tv_sec * 1000000000ULL + now.tv_nsec,
        .id = level ? GPIO_V2_LINE_EVENT_RISING_EDGE : GPIO_V2_LINE_EVENT_FALLING_EDGE,
        .offset = gpio,
    };
    chips[chip].lines[gpio].level = level;
    return write(chips[chip].lines[gpio].events, &event, sizeof event);
}
