// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <event2/bufferevent.h>
#include <getopt.h>
#include <signal.h>
#include <unistd.h>

#include "mock.h"

#define EXIT_USAGE 2

static void help(void)
{
	puts("Usage: ocs-mock [--log FILE] [ORDER...]\n"
	     "Mock optical circuit switches on 127.0.0.1, on ports that the system picks.\n\n"
	     "  ocs-mock 'add ocs0 polatis-tl1 size=32x32 settle=25'\n\n"
	     "Orders come as arguments, and then as lines from a pipe or terminal on standard\n"
	     "input, whose end ends the program. The answer to each ends with a line 'ok' or\n"
	     "'error: ...'. The log has a line 'MILLISECONDS SWITCH WHAT' for each of: open, close,\n"
	     "command TEXT, lost TEXT, control ORDER, takeover A B, move A OLD-B NEW-B.\n"
	     "Light enters at -1 dBm and loses 1.5 dB; darkness reads -50. Monitor settings,\n"
	     "attenuation and ED-EQPT are accepted and have no effect.\n\nOrders:");
	mock_control_help();
	mock_options_help();
}

static void on_orders(struct bufferevent *input, void *mock)
{
	char *line;

	while ((line = evbuffer_readln(bufferevent_get_input(input), NULL, EVBUFFER_EOL_CRLF))) {
		mock_control(mock, line, stdout);
		free(line);
	}
	fflush(stdout);
}

static void on_end(struct bufferevent *input, short what, void *mock)
{
	event_base_loopbreak(bufferevent_get_base(input));
}

int main(int argc, char **argv)
{
	static const struct option options[] = { { "log", required_argument, NULL, 'l' },
						 { "help", no_argument, NULL, 'h' },
						 {} };
	struct bufferevent *input;
	struct mock mock;
	int code;

	mock_init(&mock, mock_must(event_base_new()), NULL);
	while ((code = getopt_long(argc, argv, "h", options, NULL)) != -1) {
		if (code == 'h')
			help();
		if (code != 'l')
			exit(code == 'h' ? 0 : EXIT_USAGE);
		mock.log = fopen(optarg, "we");
		if (!mock.log)
			err(EXIT_USAGE, "%s", optarg);
	}
	signal(SIGPIPE, SIG_IGN);
	while (optind < argc)
		if (!mock_control(&mock, argv[optind++], stdout))
			exit(EXIT_USAGE);
	fflush(stdout);

	input = mock_must(bufferevent_socket_new(mock.base, STDIN_FILENO, 0));
	bufferevent_setcb(input, on_orders, NULL, on_end, &mock);
	if (bufferevent_enable(input, EV_READ))
		errx(EXIT_USAGE, "standard input must be a pipe or a terminal");
	event_base_dispatch(mock.base);
	bufferevent_free(input);
	mock_release(&mock);
	event_base_free(mock.base);
	return 0;
}
