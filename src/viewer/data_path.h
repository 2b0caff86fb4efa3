#pragma once

#include "base/data_path.h"
