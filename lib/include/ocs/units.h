/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/units.h
 *
 * Numbers with units. B is a byte and b a bit; GB counts in thousands and GiB in 1,024s.
 */
#ifndef OCS_UNITS_H
#define OCS_UNITS_H

#include <ocs/names.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * define OCS_HOUR - an hour in seconds
 */
#define OCS_HOUR 3600.0

/**
 * define OCS_DAY - a day in seconds
 */
#define OCS_DAY (24 * OCS_HOUR)

/**
 * define OCS_CURRENCY_SIZE - the room for the code of a currency and its terminator
 */
#define OCS_CURRENCY_SIZE 4

/**
 * enum ocs_quantity - what a text stands for
 * @OCS_QUANTITY_NUMBER: it has no unit
 * @OCS_QUANTITY_SIZE: "300 TB", in bytes
 * @OCS_QUANTITY_RATE: "10 Gb/s", in bytes a second
 * @OCS_QUANTITY_TIME: "50 ms", in seconds
 * @OCS_QUANTITY_SHARE: "99.5%" or "99.5", as a fraction of 1
 * @OCS_QUANTITY_PRICE: "0.09 USD/GB", in money a byte
 * @OCS_QUANTITY_FEE: "1500 USD/month", in money a month
 */
enum ocs_quantity {
	OCS_QUANTITY_NUMBER,
	OCS_QUANTITY_SIZE,
	OCS_QUANTITY_RATE,
	OCS_QUANTITY_TIME,
	OCS_QUANTITY_SHARE,
	OCS_QUANTITY_PRICE,
	OCS_QUANTITY_FEE,
};

/**
 * ocs_parse_quantity() - read a number that is not negative, and its unit
 * @text: all of it is read
 * @kind: what it must be
 * @value: the result, which is finite
 * @currency: for money, the code that it must have; gets the code if empty. Else NULL
 * @error: why not
 *
 * Return: 0, or %-EINVAL, also if the number or the unit could be read in two ways.
 */
int ocs_parse_quantity(const char *text, enum ocs_quantity kind, double *value, char *currency,
		       struct ocs_error *error);

/**
 * ocs_size_text() - write a size with a fitting unit
 * @bytes: the size
 *
 * Return: for example "21.4 TB"; "-" for NAN.
 */
struct ocs_text ocs_size_text(double bytes);

/**
 * ocs_seconds_text() - write a length of time with a fitting unit
 * @seconds: the time
 *
 * Return: for example "2.8 d"; "-" for NAN.
 */
struct ocs_text ocs_seconds_text(double seconds);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
