/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/ocs.h
 *
 * All of libocs. A function that can fail returns 0 or a negative errno, and then puts a message
 * for a person in its &struct ocs_error. The library never prints or exits. Only calls on a client,
 * a monitor or a driver touch a socket; the rest is pure logic.
 */
#ifndef OCS_OCS_H
#define OCS_OCS_H

#include <ocs/adopt.h>
#include <ocs/calibrate.h>
#include <ocs/client.h>
#include <ocs/constraint.h>
#include <ocs/defrag.h>
#include <ocs/draw.h>
#include <ocs/driver.h>
#include <ocs/env.h>
#include <ocs/fabric.h>
#include <ocs/file.h>
#include <ocs/names.h>
#include <ocs/offline.h>
#include <ocs/place.h>
#include <ocs/recorder.h>
#include <ocs/replay.h>
#include <ocs/route.h>
#include <ocs/resize.h>
#include <ocs/shape.h>
#include <ocs/sim.h>
#include <ocs/siting.h>
#include <ocs/snapshot.h>
#include <ocs/topo.h>
#include <ocs/units.h>
#include <ocs/verdict.h>
#include <ocs/verify.h>

#endif
