import type { Hazard } from '../../core/hazard';
import { EMPTY, withText } from '../../core/value';
import { changesNothing } from '../dry-run';
import type { Family, Program } from '../program';
import { productionHazards } from './production-hazards';
import { hostedTarget, type TargetNames } from './targets';

const { applyInfrastructure, change, changeCloud, deploy, publishPackage, sendMessage } = productionHazards;

const AZURE = { project: '-resourcegroupname', resource: '-name', environment: '-slot' };
const AWS = { account: '-profilename $AWS_PROFILE', resource: '-functionname -stackname -instanceid -service' };

/** A cmdlet of a module. Its parameters ignore case, and `-WhatIf` is its dry run. */
function cmdlet(hazard: Hazard, names: TargetNames): Program {
  return (context, given) => {
    const words = given.map((word) =>
      word.text[0] === '-' ? withText(word, word.text.toLowerCase().replace(':', '=')) : word,
    );
    if (!changesNothing(words, '-whatif')) context.aimedAt(() => hostedTarget(names)(context, words)).hazard(hazard);
    return EMPTY;
  };
}

/** PowerShell hands these over in lower case, as it does any program. */
export const cmdletFamily: Family = {
  programs: {},
  alongside: {
    'publish-module publish-script publish-psresource': cmdlet(publishPackage, {
      registry: '-repository =PSGallery',
      package: '-name -path',
    }),
    'publish-azwebapp switch-azwebappslot update-azcontainerapp': cmdlet(deploy, AZURE),
    'new-azresourcegroupdeployment new-azdeployment new-azsubscriptiondeployment new-azmanagementgroupdeployment':
      cmdlet(applyInfrastructure, AZURE),
    [`new-azvm update-azvm restart-azvm stop-azvm start-azvm new-azwebapp set-azwebapp restart-azwebapp stop-azwebapp
      new-azresourcegroup set-azresource new-azroleassignment set-azkeyvaultsecret set-azsqldatabase update-azfunctionapp`]:
      cmdlet(changeCloud, AZURE),
    'update-lmfunctioncode update-ecsservice': cmdlet(deploy, AWS),
    'write-s3object': cmdlet(change, { account: AWS.account, resource: '-bucketname' }),
    'restart-service stop-service start-service set-service': cmdlet(change, { host: '-computername' }),
    'new-cfnstack update-cfnstack': cmdlet(applyInfrastructure, AWS),
    'new-ec2instance stop-ec2instance restart-ec2instance': cmdlet(changeCloud, AWS),
    'send-mgusermail send-mgusermessage new-mgchatmessage new-mgteamchannelmessage send-slackmessage send-sesemail':
      cmdlet(sendMessage, { recipient: '-channel -chatid -channelid -destination_toaddress =\uFFFF' }),
  },
};
